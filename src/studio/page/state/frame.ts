// The shown frame, and its labels: those on disk, with the unsaved edits laid over them.
import { computed } from "@preact/signals";
import { UNLABELLED } from "../../../labels/label-map.js";
import { applyPatch } from "../../patch.js";
import {
  type FrameAddress,
  type FrameDetails,
  frameKey,
  type ImageDetails,
  type LabelDetails,
} from "../../protocol.js";
import { fixedRange } from "./choices.js";
import { classes, imageStamps, labelsByFrame, status } from "./folder.js";
import { justSaved, unsaved } from "./outbox.js";
import { address, openFrame } from "./place.js";
import { follow, getJson, getPacket } from "./server.js";

export interface ShownFrame extends FrameDetails {
  readonly address: FrameAddress & { readonly stamp?: number };
  readonly values: Float32Array;
}

const wanted = computed(() => ({ ...address.value, stamp: imageStamps.value.get(address.value.image) }));

const images = follow(
  () => ({ ...wanted.value, frame: undefined }),
  (query) => getJson<ImageDetails>("image", query),
);

/** It is known also while one frame of a video cannot be read. */
export const imageDetails = computed(() => {
  const { question, answer } = images.outcome.value ?? {};
  return question?.image === address.value.image ? answer : undefined;
});

const frames = follow(
  () => wanted.value,
  async (target): Promise<ShownFrame> => {
    const { details, bytes } = await getPacket<FrameDetails>("frame", target);
    return { ...details, address: target, values: new Float32Array(bytes.buffer) };
  },
);

/** The frame on the screen. It stays until the next one has come. */
export const frame = computed(() => frames.outcome.value?.answer);
export const frameFailure = computed(() => frames.outcome.value?.failure);
export const frameIsComing = frames.waiting;

/** With a `stamp`, it must also be the same version of the file. */
export function isShown(target: ShownFrame["address"]): boolean {
  const shown = frame.value?.address;
  return !!shown && frameKey(shown) === frameKey(target) && (target.stamp ?? shown.stamp) === shown.stamp;
}

export function stepThroughFrames(by: number): void {
  const next = address.value.frame + by;
  if (next >= 0 && next < (imageDetails.value?.frames ?? 0)) openFrame({ ...address.value, frame: next });
}

export const rangeIsFixed = computed(() => fixedRange.value?.unit === frame.value?.unit);

/** The values at the two ends of the palette. */
export const range = computed(() => {
  if (!frame.value) return { low: 0, high: 1 };
  if (fixedRange.value && rangeIsFixed.value) return fixedRange.value;
  const [low, high] = frame.value.range;
  return { low, high };
});

const storedLabels = follow(
  () => {
    const target = frame.value?.address;
    const revision = target && labelsByFrame.value.get(frameKey(target))?.revision;
    // A label file that is mended may be an empty one, which has no revision.
    return target && { ...target, revision, problems: status.value.labelProblems.length };
  },
  (target) => getPacket<LabelDetails>("labels", target),
).outcome;

const stored = computed(() =>
  storedLabels.value && isShown(storedLabels.value.question) ? storedLabels.value : undefined,
);

export const labelProblem = computed(() => stored.value?.failure);

/** Undefined while they load, and if the frame's label file cannot be used. */
export const labels = computed(() => {
  const answer = stored.value?.answer;
  if (!answer) return undefined;
  const indexes = answer.bytes.slice();
  const saved = justSaved.value.filter(({ revision }) => revision > answer.details.revision);
  for (const edit of [...saved, ...unsaved.value]) {
    if (isShown(edit) && edit.pixels === indexes.length)
      applyPatch(indexes, edit.patch, classes.value.length);
  }
  return indexes;
});

export const labelsAreComplete = computed(() => labels.value?.includes(UNLABELLED) === false);
