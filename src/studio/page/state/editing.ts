import { computed, signal } from "@preact/signals";
import { UNLABELLED } from "../../../labels/label-map.js";
import { invertPatch, type Patch, patchBetween } from "../../patch.js";
import { frameKey } from "../../protocol.js";
import { hasBackground } from "./folder.js";
import { frame, labels, labelsAreComplete } from "./frame.js";
import { mask, maskIsStale } from "./mask.js";
import { submitEdit } from "./outbox.js";
import { reviewing } from "./place.js";
import { correctedInReview } from "./results.js";
import { until } from "./server.js";

interface History {
  readonly done: readonly Patch[];
  readonly undone: readonly Patch[];
}

/** Each frame has its own, so that an undo never changes an image that is out of sight. */
const histories = signal<ReadonlyMap<string, History>>(new Map());
const historyKey = computed(() =>
  frame.value ? `${frame.value.values.length} ${frameKey(frame.value.address)}` : "",
);
const history = computed((): History => histories.value.get(historyKey.value) ?? { done: [], undone: [] });

export const canUndo = computed(() => history.value.done.length > 0);
export const canRedo = computed(() => history.value.undone.length > 0);
export const canAccept = computed(() => !!labels.value && !labelsAreComplete.value && !!mask.value?.asLabels);
export const canClear = computed(() => labels.value?.some((index) => index !== UNLABELLED) === true);
/** A correction starts from the measured mask, so it must wait for that. */
export const canPaint = computed(() => !!labels.value && (!reviewing.value || !!mask.value));

/** On a whole mask the eraser gives background, so that the mask stays whole. */
export const eraserInk = computed(() =>
  hasBackground.value && (labelsAreComplete.value || reviewing.value) ? 0 : UNLABELLED,
);

function submit(patch: Patch, next: History): void {
  if (!frame.value || patch.length === 0) return;
  const { address, values } = frame.value;
  histories.value = new Map(histories.value).set(historyKey.value, next);
  submitEdit({ image: address.image, frame: address.frame, pixels: values.length, patch });
  if (reviewing.value) correctedInReview.value = true;
}

function change(classAt: (index: number, pixel: number) => number): void {
  if (!labels.value) return;
  const patch = patchBetween(labels.value, labels.value.map(classAt));
  submit(patch, { done: [...history.value.done, patch], undone: [] });
}

/** `covered` is not 0 at each pixel to paint. */
export function paint(covered: Uint8Array, painted: number): void {
  const beneath = reviewing.value ? mask.value?.asLabels : undefined;
  change((index, pixel) => {
    if (covered[pixel]) return painted;
    return beneath && index === UNLABELLED ? beneath[pixel] : index;
  });
}

/** Takes the mask that has learned from every stroke so far. Strokes win where they disagree with it. */
export async function acceptMask(): Promise<void> {
  const shown = frame.value;
  await until(() => !maskIsStale.value || frame.value !== shown);
  const predicted = frame.value === shown ? mask.value?.asLabels : undefined;
  if (predicted) change((index, pixel) => (index === UNLABELLED ? predicted[pixel] : index));
}

export function fillWithBackground(): void {
  change((index) => (index === UNLABELLED ? 0 : index));
}

export function clearLabels(): void {
  change(() => UNLABELLED);
}

export function undo(): void {
  const { done, undone } = history.value;
  const last = done.at(-1);
  if (last) submit(invertPatch(last), { done: done.slice(0, -1), undone: [...undone, last] });
}

export function redo(): void {
  const { done, undone } = history.value;
  const last = undone.at(-1);
  if (last) submit(last, { done: [...done, last], undone: undone.slice(0, -1) });
}
