import { Worker } from "node:worker_threads";

interface Request<Task, Outcome> {
  readonly task: Task;
  readonly resolve: (outcome: Outcome) => void;
  readonly reject: (error: Error) => void;
  deaths: number;
}

interface Member<Task, Outcome> {
  readonly worker: Worker;
  /** Oldest first, which is the order in which the worker answers. */
  readonly requests: Request<Task, Outcome>[];
}

/** One being worked on and two waiting, so that a worker never waits for the main thread to get a core. */
const TASKS_A_WORKER = 3;
/** A task that has killed this many workers is given up. */
const MOST_DEATHS = 2;
/** A task's garbage is short-lived, and V8's default nursery keeps growing through a long run. */
const LIMITS = { maxYoungGenerationSizeMb: 8 };

/** Threads that each answer their tasks in order. They start as they are needed, and a dead one is replaced. */
export class WorkerPool<Task, Outcome> {
  readonly #members = new Set<Member<Task, Outcome>>();
  readonly #waiting: Request<Task, Outcome>[] = [];
  #briefing?: Task;
  #isClosed = false;

  constructor(
    private readonly script: URL,
    private readonly size: number,
  ) {}

  /** Starts up to this many workers before there is work for them. */
  start(count: number): void {
    while (this.#members.size < Math.min(count, this.size)) this.#recruit();
  }

  /** Sends a message that gets no answer to every worker, also to those that start later. */
  brief(message: Task): void {
    this.#briefing = message;
    for (const { worker } of this.#members) worker.postMessage(message);
  }

  /** Rejects only if the task keeps killing its worker. */
  run(task: Task): Promise<Outcome> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ task, resolve, reject, deaths: 0 });
      this.#deal();
    });
  }

  /** Stops the threads at once. Tasks under way, and later ones, are never answered. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all(Array.from(this.#members, ({ worker }) => worker.terminate()));
  }

  #deal(): void {
    while (this.#waiting.length > 0 && !this.#isClosed) {
      const [idlest] = [...this.#members].sort((a, b) => a.requests.length - b.requests.length);
      const needsAnother = !idlest || (idlest.requests.length > 0 && this.#members.size < this.size);
      const { worker, requests } = needsAnother ? this.#recruit() : idlest;
      if (requests.length >= TASKS_A_WORKER) return;
      const [request] = this.#waiting.splice(0, 1);
      requests.push(request);
      worker.postMessage(request.task);
    }
  }

  #recruit(): Member<Task, Outcome> {
    const worker = new Worker(this.script, { resourceLimits: LIMITS });
    const member: Member<Task, Outcome> = { worker, requests: [] };
    let cause = new Error("it stopped without a word");
    worker
      .on("message", (outcome: Outcome) => {
        member.requests.shift()?.resolve(outcome);
        this.#deal();
      })
      .on("error", (error) => {
        cause = error;
      })
      .on("exit", () => {
        if (!this.#members.delete(member) || this.#isClosed) return;
        const [current] = member.requests;
        if (current && ++current.deaths >= MOST_DEATHS) member.requests.shift()?.reject(cause);
        this.#waiting.unshift(...member.requests);
        this.#deal();
      });
    if (this.#briefing !== undefined) worker.postMessage(this.#briefing);
    this.#members.add(member);
    return member;
  }
}
