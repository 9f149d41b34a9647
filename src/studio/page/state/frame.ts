// The shown frame, and its labels: those on disk, with the unsaved edits laid over them.
import { computed } from "@preact/signals";
import { UNLABELLED } from "../../../labels/label-map.js";
import { applyPatch } from "../../patch.js";
import { type FrameAddress, type FrameDetails, frameKey, type LabelDetails } from "../../protocol.js";
import { address, fixedRange, openFrame } from "./choices.js";
import { labelsByFrame } from "./folder.js";
import { justSaved, unsaved } from "./outbox.js";
import { follow, getPacket } from "./server.js";

export interface ShownFrame extends FrameDetails {
  readonly address: FrameAddress;
  readonly values: Float32Array;
}

const { outcome, waiting } = follow(
  () => address.value,
  async (target): Promise<ShownFrame> => {
    const { details, bytes } = await getPacket<FrameDetails>("frame", target);
    return { ...details, address: target, values: new Float32Array(bytes.buffer) };
  },
);

/** The frame on the screen. It stays until the next one has come. */
export const frame = computed(() => outcome.value?.answer);
export const frameFailure = computed(() => outcome.value?.failure);

export const frameIsComing = waiting;

export function isShown(target: FrameAddress): boolean {
  return frame.value !== undefined && frameKey(frame.value.address) === frameKey(target);
}

export function stepThroughFrames(by: number): void {
  if (!address.value || frame.value?.address.image !== address.value.image) return;
  const next = address.value.frame + by;
  if (next >= 0 && next < frame.value.frames) openFrame({ ...address.value, frame: next });
}

export const rangeIsFixed = computed(() => fixedRange.value?.unit === frame.value?.unit);

/** The values at the two ends of the palette. */
export const range = computed(() => {
  if (!frame.value) return { low: 0, high: 1 };
  if (fixedRange.value && rangeIsFixed.value) return fixedRange.value;
  const [low, high] = frame.value.range;
  return { low, high };
});

const { outcome: loadedLabels } = follow(
  () => {
    const address = frame.value?.address;
    return address && { ...address, revision: labelsByFrame.value.get(frameKey(address))?.revision };
  },
  (target) => getPacket<LabelDetails>("labels", target),
);

const stored = computed(() =>
  loadedLabels.value && isShown(loadedLabels.value.question) ? loadedLabels.value : undefined,
);

export const labelProblem = computed(() => stored.value?.failure);

/** Undefined while they load, and if the frame's label file cannot be used. */
export const labels = computed(() => {
  const answer = stored.value?.answer;
  if (!answer) return undefined;
  const indexes = answer.bytes.slice();
  const saved = justSaved.value.filter(({ revision }) => revision > answer.details.revision);
  for (const edit of [...saved, ...unsaved.value]) {
    if (isShown(edit)) applyPatch(indexes, edit.patch);
  }
  return indexes;
});

export const labelsAreComplete = computed(() => labels.value?.includes(UNLABELLED) === false);
