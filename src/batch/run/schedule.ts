import { resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { InputError } from "../../core/input-error.js";
import { frameName, type InputFile } from "../inputs/input-names.js";
import type { LabelIndex } from "../labels/label-files.js";
import { currentStamp, type OutputFolder } from "../output-folder.js";
import { type Entry, type FrameResult, isResult, type Origin } from "../results/entries.js";
import type { Journal } from "../results/journal.js";
import { fileVersion, type Stamp } from "../stamps.js";
import type { FrameRunner } from "./frame-runner.js";
import type { FrameTask, Job, TaskOutcome } from "./frame-task.js";
import { opensInput, ownsFrame, type Shard } from "./shards.js";

export interface BatchProgress {
  /** Frames finished. */
  readonly done: number;
  /** Frames known of; it grows as videos are opened. */
  readonly total: number;
  readonly fraction: number;
}

export interface Plan {
  readonly inputs: readonly InputFile[];
  readonly labels?: LabelIndex;
  readonly shard?: Shard;
  readonly recipe: Stamp;
  readonly legend?: Stamp;
  readonly folder: OutputFolder;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: BatchProgress) => void;
}

/** An input whose frames are being handed out. */
interface Reading {
  readonly order: number;
  /** Taken before the file is first read, so that a change during the run is noticed by the next. */
  readonly source: readonly [path: string, version: string];
  next: number;
}

interface Assignment {
  readonly reading: Reading;
  readonly task: FrameTask;
}

const FRAMES_A_TASK = 4;
/** Signals, the lock's heartbeat and the studio's requests get a turn this often. */
const PAUSE_EVERY_MILLISECONDS = 25;

/** Hands out each frame that has no valid result in the journal, and records what comes back. */
export class Schedule {
  /** Frames that needed no work. */
  reused = 0;
  readonly #plan: Plan;
  readonly #journal: Journal;
  readonly #runner: FrameRunner;
  /** By input: its count of frames, 1 if it cannot be opened, and 0 until known. */
  readonly #frames: Int32Array;
  readonly #videos: Reading[] = [];
  #nextInput = 0;
  #done = 0;
  #total = 0;

  constructor(plan: Plan, journal: Journal, runner: FrameRunner) {
    [this.#plan, this.#journal, this.#runner] = [plan, journal, runner];
    this.#frames = new Int32Array(plan.inputs.length);
    for (const order of plan.inputs.keys()) if (this.#owns(order, 0)) this.#total++;
  }

  async run(): Promise<void> {
    const arrived: { reading: Reading; outcome: TaskOutcome }[] = [];
    let [running, paused, wake] = [0, performance.now(), () => {}];
    const onAbort = () => wake();
    this.#plan.signal?.addEventListener("abort", onAbort);
    try {
      while (running > 0 || this.#hasMore()) {
        this.#runner.expect(this.#total);
        if (this.#hasMore() && running < this.#runner.capacity) {
          const next = this.#take();
          if (next) {
            running++;
            void this.#runner.run(next.task).then((outcome) => {
              arrived.push({ reading: next.reading, outcome });
              wake();
            });
          }
        } else if (arrived.length === 0) {
          await new Promise<void>((resume) => {
            wake = resume;
          });
        }
        if (performance.now() - paused > PAUSE_EVERY_MILLISECONDS) paused = await this.#pause();
        running -= arrived.length;
        for (const { reading, outcome } of arrived.splice(0)) this.#record(reading, outcome);
        this.#plan.signal?.throwIfAborted();
      }
      await this.#pause();
    } finally {
      this.#plan.signal?.removeEventListener("abort", onAbort);
    }
  }

  /** After `run`: this run's entries, in the order of the inputs. */
  *entries(): Generator<Entry> {
    for (const [order, frames] of this.#frames.entries()) {
      for (let frame = 0; frame < frames; frame++) {
        const entry = this.#owns(order, frame) && this.#journal.get(order, frame);
        if (entry) yield { ...entry, order };
      }
    }
  }

  #hasMore(): boolean {
    return this.#videos.length > 0 || this.#nextInput < this.#plan.inputs.length;
  }

  /** A video that has been started goes first, so that the workers keep few open. */
  #take(): Assignment | undefined {
    const [video] = this.#videos;
    if (!video) return this.#startInput(this.#nextInput++);
    const frames = this.#frames[video.order];
    const jobs: Job[] = [];
    for (const end = Math.min(frames, video.next + FRAMES_A_TASK); video.next < end; video.next++) {
      if (this.#owns(video.order, video.next) && !this.#reuse(video, video.next)) {
        jobs.push(this.#job(video, video.next));
      }
    }
    if (video.next === frames) this.#videos.shift();
    return jobs.length > 0
      ? { reading: video, task: { input: this.#plan.inputs[video.order], jobs } }
      : undefined;
  }

  /** The first task of a file is its first frame, or none; the answer tells how many more there are. */
  #startInput(order: number): Assignment | undefined {
    const input = this.#plan.inputs[order];
    if (!opensInput(this.#plan.shard, input, order)) return undefined;
    const reading: Reading = { order, source: versioned(input.path), next: 1 };
    if (!this.#owns(order, 0)) return { reading, task: { input, jobs: [] } };
    const earlier = this.#reuse(reading, 0);
    if (!earlier) return { reading, task: { input, jobs: [this.#job(reading, 0)] } };
    this.#learnLength(reading, earlier.frames);
    return undefined;
  }

  #job({ order, source }: Reading, frame: number): Job {
    const label = this.#plan.labels?.labelOf(this.#plan.inputs[order], frame);
    const { recipe, legend } = this.#plan;
    const origin: Origin = label
      ? { recipe, legend, sources: [source, versioned(label.path)] }
      : { recipe, sources: [source] };
    return { frame, label, origin };
  }

  #reuse(reading: Reading, frame: number): FrameResult | undefined {
    const entry = this.#journal.get(reading.order, frame);
    if (!entry || !isResult(entry)) return undefined;
    const isSame =
      entry.name === frameName(this.#plan.inputs[reading.order].stem, frame, entry.frames ?? 1) &&
      JSON.stringify(entry.origin) === JSON.stringify(this.#job(reading, frame).origin);
    if (!isSame || !outputsAreIntact(this.#plan.folder, entry)) return undefined;
    this.reused++;
    this.#done++;
    return entry;
  }

  #record(reading: Reading, { frames, entries, fatal }: TaskOutcome): void {
    for (const entry of entries) this.#journal.append(reading.order, entry);
    if (fatal) throw new InputError(fatal.code, fatal);
    this.#done += entries.length;
    if (this.#frames[reading.order] === 0) this.#learnLength(reading, frames);
  }

  #learnLength(reading: Reading, frames = 1): void {
    this.#frames[reading.order] = frames;
    if (frames > 1) this.#videos.push(reading);
    for (let frame = 1; frame < frames; frame++) if (this.#owns(reading.order, frame)) this.#total++;
  }

  #owns(order: number, frame: number): boolean {
    return ownsFrame(this.#plan.shard, this.#plan.inputs[order], order, frame);
  }

  async #pause(): Promise<number> {
    const [done, total] = [this.#done, this.#total];
    this.#plan.onProgress?.({ done, total, fraction: total > 0 ? done / total : 1 });
    await setImmediate();
    return performance.now();
  }
}

function versioned(path: string): [path: string, version: string] {
  return [resolve(path), fileVersion(path)];
}

export function outputsAreIntact(folder: OutputFolder, { outputs }: FrameResult): boolean {
  return Object.entries(outputs).every(([name, stamp]) => currentStamp(folder, name) === stamp);
}
