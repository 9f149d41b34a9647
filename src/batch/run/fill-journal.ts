import { resolve } from "node:path";
import { frameName, type InputFile } from "../inputs/input-names.js";
import type { LabelMatches } from "../labels/match-labels.js";
import type { SurveyedPngs } from "../labels/survey-on-threads.js";
import { currentStamp, type OutputFolder } from "../output-folder.js";
import { type Entry, type FrameResult, isResult, type Origin } from "../results/entries.js";
import { describeProblem } from "../results/problems.js";
import { fileVersion, type Stamp } from "../stamps.js";
import { errorOf, faultOf } from "../threads/faults.js";
import { type FileWork, type FrameWork, forEachFrame } from "../threads/for-each-frame.js";
import type { Runner } from "../threads/threads.js";
import type { FrameTask, Job, TaskOutcome } from "./frame-task.js";
import { RunningJournal } from "./running-journal.js";

export interface Plan extends Omit<FrameWork<unknown>, "startFile"> {
  readonly labels?: LabelMatches & Pick<SurveyedPngs, "decoded">;
  readonly recipe: Stamp;
  readonly legend?: Stamp;
  readonly folder: OutputFolder;
}

export interface Reuse {
  /** Frames whose results were already there. */
  reused: number;
  /** Frames of other inputs whose files from an earlier run still hold, and were left in the folder. */
  kept: number;
}

interface Outcome extends TaskOutcome {
  readonly earlier: readonly FrameResult[];
}

/** Does each frame that has no valid result in the journal, and leaves that with this run's entries in order. */
export async function fillJournal(plan: Plan, runner: Runner<FrameTask, TaskOutcome>): Promise<Reuse> {
  const journal = new RunningJournal(plan.folder.path);
  const counts = { reused: 0, kept: 0 };

  function startFile(input: InputFile, order: number): FileWork<Outcome> {
    // Taken before the file is first read, so that a change during the run is noticed by the next.
    const source = versioned(input.path);
    return {
      async run(frames) {
        const [earlier, jobs]: [FrameResult[], Job[]] = [[], []];
        for (const job of frames.map((frame) => jobFor(plan, input, source, frame))) {
          const entry = journal.takeEarlier(input.file, job.frame);
          if (entry && answers(entry, input, job) && outputsAreIntact(plan.folder, entry))
            earlier.push(entry);
          else jobs.push(job);
        }
        if (earlier.length > 0 && jobs.length === 0)
          return { earlier, frames: earlier[0].frames, entries: [] };
        const ifDead = (error: unknown) => ({
          entries: jobs.map(({ frame }) => describeProblem(faultOf(error, input.path), input, frame)),
        });
        return { earlier, ...(await runner.run({ input, jobs }, ifDead)) };
      },
      record({ earlier, entries, fatal }) {
        for (const entry of [...earlier, ...entries].sort((a, b) => a.frame - b.frame))
          journal.add(Object.assign(entry, { order }), entries.includes(entry));
        counts.reused += earlier.length;
        if (fatal) throw errorOf(fatal);
      },
    };
  }

  try {
    await forEachFrame(runner, { ...plan, startFile });
    for (const entry of journal.untaken()) {
      if (!stillHolds(entry, plan)) continue;
      counts.kept++;
      journal.add({ ...entry, order: undefined }, false);
    }
    journal.finish();
  } finally {
    journal.close();
  }
  return counts;
}

function jobFor(
  { labels, recipe, legend }: Plan,
  input: InputFile,
  source: Origin["sources"][0],
  frame: number,
): Job {
  const label = labels?.labelOf(input, frame);
  if (!label) return { frame, origin: { recipe, sources: [source] } };
  const [path, version] = versioned(label.path);
  const decoded = labels?.decoded.get(label.path);
  const packed = decoded?.version === version ? decoded.labels : undefined;
  return { frame, label, packed, origin: { recipe, legend, sources: [source, [path, version]] } };
}

function versioned(path: string): Origin["sources"][0] {
  return [resolve(path), fileVersion(path)];
}

function answers(entry: Entry, { stem }: InputFile, { frame, origin }: Job): entry is FrameResult {
  return (
    isResult(entry) &&
    entry.name === frameName(stem, frame, entry.frames ?? 1) &&
    JSON.stringify(entry.origin) === JSON.stringify(origin)
  );
}

function stillHolds(entry: Entry, { recipe, folder }: Plan): boolean {
  if (!isResult(entry) || entry.origin.recipe !== recipe || Object.keys(entry.outputs).length === 0)
    return false;
  const isUnchanged = entry.origin.sources.every(([path, version]) => fileVersion(path) === version);
  return isUnchanged && outputsAreIntact(folder, entry);
}

function outputsAreIntact(folder: OutputFolder, { outputs }: FrameResult): boolean {
  return Object.entries(outputs).every(([name, stamp]) => currentStamp(folder, name) === stamp);
}
