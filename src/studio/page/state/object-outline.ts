// One object, outlined by the pretrained network from a box and clicks. It becomes labels when it is accepted.
import { computed, effect, signal } from "@preact/signals";
import type { Vertex } from "../../../labels/index.js";
import type { OutlineDetails, Prompt } from "../../protocol.js";
import { activeClass, tool } from "./choices.js";
import { paint } from "./editing.js";
import { status } from "./folder.js";
import { frame, isShown } from "./frame.js";
import { step } from "./place.js";
import { follow, postForPacket, until } from "./server.js";

export const prompt = signal<Prompt | undefined>(undefined);
/** A box is first outlined from the whole frame, which is at once. From then on it is looked at closely. */
const zoom = signal(false);

export const canOutline = computed(() => !!status.value.weights.outliner?.ready);

const { outcome, waiting } = follow(
  () => {
    const isInUse = tool.value === "object" && step.value !== "measure" && canOutline.value;
    return isInUse && frame.value
      ? { ...frame.value.address, prompt: prompt.value, zoom: zoom.value }
      : undefined;
  },
  (request) => postForPacket<OutlineDetails>("outline", request),
);

export const outlineIsComing = waiting;
export const outlineFailure = computed(() => outcome.value?.failure);

/** After a click the old one stays until the new one has come. */
export const objectOutline = computed(() => {
  const { question, answer } = outcome.value ?? {};
  const isCurrent = prompt.value && question?.prompt && question.prompt.box === prompt.value.box;
  return isCurrent && isShown(question) ? answer : undefined;
});

effect(() => {
  zoom.value = !!prompt.value?.box && !!objectOutline.value;
});

export function promptWithBox(from: Vertex, to: Vertex): void {
  prompt.value = { box: [from, to], points: [] };
}

/** A click on the object as it stands takes that part away, and a click beside it adds a part. */
export function promptWithClick([x, y]: Vertex): void {
  if (!frame.value) return;
  const isOnObject = objectOutline.value?.bytes[Math.floor(y) * frame.value.width + Math.floor(x)] === 1;
  prompt.value = {
    ...prompt.value,
    points: [...(prompt.value?.points ?? []), { x, y, inside: !isOnObject }],
  };
}

export function takeBackClick(): void {
  const { box, points = [] } = prompt.value ?? {};
  prompt.value = points.length > (box ? 0 : 1) ? { box, points: points.slice(0, -1) } : undefined;
}

export function dropPrompt(): void {
  prompt.value = undefined;
}

export async function acceptOutline(): Promise<void> {
  const accepted = prompt.value;
  await until(() => !waiting.value || prompt.value !== accepted);
  if (prompt.value !== accepted || !objectOutline.value) return;
  paint(objectOutline.value.bytes, activeClass.value);
  dropPrompt();
}
