import { computed } from "@preact/signals";
import { type FrameAddress, type FrameDetails, frameKey } from "../../protocol.js";
import { address, fixedRange } from "./choices.js";
import { follow } from "./follow.js";
import { getPacket } from "./server.js";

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

export const rangeIsFixed = computed(() => fixedRange.value?.unit === frame.value?.unit);

/** The values at the two ends of the palette. */
export const range = computed(() => {
  if (!frame.value) return { low: 0, high: 1 };
  if (fixedRange.value && rangeIsFixed.value) return fixedRange.value;
  const [low, high] = frame.value.range;
  return { low, high };
});
