import { realpathSync, statSync } from "node:fs";
import { basename } from "node:path";
import { atFile } from "../../batch/file-errors.js";
import { listInputs } from "../../batch/inputs/list-inputs.js";
import { stampOf } from "../../batch/stamps.js";
import { InputError } from "../../core/input-error.js";
import type { ReadOptions } from "../../thermal/index.js";
import type { FolderDetails, Status } from "../protocol.js";
import { Doubts } from "./doubts.js";
import { Images } from "./images.js";
import { LabelStore } from "./label-store.js";
import { QuickModel } from "./quick-model.js";
import { Runs } from "./runs.js";

/** One folder, open in the studio. All tabs share it. */
export interface Session {
  readonly folder: FolderDetails;
  readonly images: Images;
  readonly labels: LabelStore;
  readonly quick: QuickModel;
  readonly doubts: Doubts;
  readonly runs: Runs;
  /** Null if it is still at version `since`. */
  status(since?: number): Status | null;
}

export interface SessionOptions {
  readonly read?: ReadOptions;
  /** The images are the demo's. */
  readonly simulated?: boolean;
}

export async function openSession(
  directory: string,
  { read = {}, simulated = false }: SessionOptions,
): Promise<Session> {
  const root = findRoot(directory);
  // Counting on from the clock, a server that is started again is ahead of any page that is still open.
  let version = Date.now() * 1000;
  const nextVersion = () => ++version;

  const images = new Images(root, listInputs([root]), read);
  const labels = await LabelStore.load(images, nextVersion);
  const quick = new QuickModel(images, labels);
  const runs = new Runs({ images, labels, quick }, nextVersion);
  const folder: FolderDetails = {
    id: `thermologit-${stampOf(root)}`,
    name: basename(root),
    labelsPath: labels.path,
    resultsPath: runs.path,
    simulated,
    images: images.inputs.map(({ file }) => file),
    firstImage: await images.firstReadable(),
  };
  const status = (since?: number) =>
    since === version ? null : { version, ...labels.status(), ...runs.status() };
  return { folder, images, labels, quick, doubts: new Doubts(images, labels, quick), runs, status };
}

function findRoot(directory: string): string {
  const root = atFile(directory, () => realpathSync(directory));
  if (statSync(root).isDirectory()) return root;
  throw new InputError("not-a-folder", {
    at: { file: directory },
    problem: "this is a file, and the studio opens a folder",
    remedy: "Give the folder that holds it.",
  });
}
