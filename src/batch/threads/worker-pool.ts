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

/** A task that has killed this many workers is given up. */
const MOST_DEATHS = 2;

/** Threads that each answer their tasks in order. They start as they are needed, and a dead one is replaced. */
export class WorkerPool<Task, Outcome> {
  readonly #members = new Set<Member<Task, Outcome>>();
  readonly #start: () => Worker;
  readonly #size: number;

  constructor(script: URL, workerData: unknown, size: number) {
    // A task's garbage is short-lived, and V8's default nursery keeps growing through a long run.
    const resourceLimits = { maxYoungGenerationSizeMb: 8 };
    this.#start = () => new Worker(script, { workerData, resourceLimits });
    this.#size = size;
  }

  /** Rejects only if the task keeps killing its worker. */
  run(task: Task): Promise<Outcome> {
    return new Promise((resolve, reject) => this.#send({ task, resolve, reject, deaths: 0 }));
  }

  /** Stops the threads at once. Tasks under way are never answered. */
  async close(): Promise<void> {
    const members = [...this.#members];
    this.#members.clear();
    await Promise.all(members.map(({ worker }) => worker.terminate()));
  }

  #send(request: Request<Task, Outcome>): void {
    const [idlest] = [...this.#members].sort((a, b) => a.requests.length - b.requests.length);
    const needsAnother = !idlest || (idlest.requests.length > 0 && this.#members.size < this.#size);
    const member = needsAnother ? this.#recruit() : idlest;
    member.requests.push(request);
    member.worker.postMessage(request.task);
  }

  #recruit(): Member<Task, Outcome> {
    const member: Member<Task, Outcome> = { worker: this.#start(), requests: [] };
    let cause = new Error("it stopped without a word");
    member.worker
      .on("message", (outcome: Outcome) => member.requests.shift()?.resolve(outcome))
      .on("error", (error) => {
        cause = error;
      })
      .on("exit", () => {
        if (!this.#members.delete(member)) return;
        const [current] = member.requests;
        if (current && ++current.deaths >= MOST_DEATHS) member.requests.shift()?.reject(cause);
        for (const request of member.requests) this.#send(request);
      });
    this.#members.add(member);
    return member;
  }
}
