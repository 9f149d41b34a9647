import { realpathSync, statSync } from "node:fs";
import { basename } from "node:path";
import { atFile, explainFileError } from "../../batch/files/file-errors.js";
import { stampOf } from "../../batch/files/stamps.js";
import type { FieldLogOptions } from "../../batch/index.js";
import type { ModelsOption } from "../../batch/weights/index.js";
import { inTurn } from "../../batch/workers/in-order.js";
import { InputError } from "../../core/input-error.js";
import type { ReadOptions } from "../../thermal/index.js";
import type { FolderDetails, Status } from "../protocol.js";
import { Clock } from "./clock.js";
import { Doubts } from "./doubts.js";
import { DrawnRegions } from "./drawn-regions.js";
import { Features } from "./features.js";
import { passInputError } from "./files.js";
import { Images } from "./images.js";
import { LabelStore } from "./label-store.js";
import { Masks } from "./masks.js";
import { Runs } from "./runs.js";
import { Study } from "./study.js";
import { type BackboneUse, Weights } from "./weights.js";

export interface SessionOptions extends FieldLogOptions, ModelsOption {
  readonly read?: ReadOptions;
  /** As for training. With `none`, painting does not use it either. Default `auto`. */
  readonly backbone?: BackboneUse;
  /** The images are the demo's. */
  readonly simulated?: boolean;
}

/** Watching a large folder may take this share of the time. File events would miss changes on a network drive. */
const WATCHING_SHARE = 1 / 30;
const LONGEST_WAIT_MILLISECONDS = 15_000;

export type Session = Awaited<ReturnType<typeof openSession>>;

/** One folder, open in the studio. All tabs share it. */
export async function openSession(directory: string, options: SessionOptions) {
  const { read, metadata, namePattern, models, backbone = "auto", simulated = false } = options;
  const root = findRoot(directory);
  const clock = new Clock();
  const study = new Study(root, clock, { ...read, metadata, namePattern });
  const images = new Images(root, study, clock);
  const labels = new LabelStore(images, clock);
  const rois = new DrawnRegions(images, study, clock);
  const weights = new Weights(backbone, { models }, clock);
  const features = new Features(images, labels, study, weights, clock);
  const masks = new Masks(images, labels, study, rois, features);
  const parts = { clock, study, images, labels, rois, weights, features, masks };
  const runs = new Runs(parts);
  const doubts = new Doubts(images, labels, masks, features, clock);

  const queue = inTurn();
  let nextLook = 0;

  /** Brings every part up to date with the disk, after making a `change` there if one is given. */
  function look(change?: () => unknown): Promise<void> {
    return queue(async () => {
      await change?.();
      nextLook = Infinity;
      const start = performance.now();
      try {
        study.look();
        await images.look();
        await labels.look();
        rois.look();
        runs.look();
      } catch (error) {
        // A folder that is being moved about is looked at again.
        passInputError(explainFileError(error));
      } finally {
        const end = performance.now();
        nextLook = end + Math.min((end - start) / WATCHING_SHARE, LONGEST_WAIT_MILLISECONDS);
      }
    });
  }

  /** Null if it is still at version `since`. Pages ask all the time, and that is what keeps the folder watched. */
  function status(since?: number): Status | null {
    features.prepare();
    if (since === clock.version) return null;
    const { settingProblems, ...ofStudy } = study.status();
    return {
      ...clock,
      ...ofStudy,
      ...labels.status(),
      ...runs.status(),
      imagesStamp: images.stamp,
      settingProblems: [...settingProblems, ...images.notes],
      hasRois: rois.place !== undefined,
      drawnOn: rois.drawnOn,
      weights: weights.states,
      features: features.status(),
    };
  }

  // Unlike a later look, this one refuses a folder without images.
  study.look();
  await images.look();
  await look();
  nextLook = 0;
  const folder: FolderDetails = {
    id: `thermologit-${stampOf(root)}`,
    name: basename(root),
    labelsPath: labels.path,
    resultsPath: runs.path,
    simulated,
    firstImage: await images.firstReadable(),
  };
  const lookIfDue = () => (performance.now() >= nextLook ? look() : undefined);
  return { ...parts, runs, doubts, folder, look, lookIfDue, status };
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
