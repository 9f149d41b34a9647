// The boxes, spots and lines of the shown image.
import { computed, signal } from "@preact/signals";
import type { Roi, Vertex } from "../../../labels/index.js";
import type { DrawingTool } from "./choices.js";
import { classes, command, status } from "./folder.js";
import { frame } from "./frame.js";
import { follow, getJson, until } from "./server.js";

export interface DrawnRegion {
  readonly name: string;
  readonly kind: DrawingTool;
  readonly points: readonly Vertex[];
}

const { outcome, waiting } = follow(
  () => frame.value && { image: frame.value.address.image, revision: status.value.revision },
  (query) => getJson<DrawnRegion[]>("rois", query),
);

/** The one that is being drawn or moved, until the server has it. */
export const draft = signal<DrawnRegion | undefined>(undefined);

export const rois = computed((): readonly DrawnRegion[] => {
  const { question, answer = [] } = outcome.value ?? {};
  const saved = question?.image === frame.value?.address.image ? answer : [];
  const drawing = draft.value;
  if (!drawing) return saved;
  const place = saved.findIndex(({ name }) => name === drawing.name);
  return place < 0 ? [...saved, drawing] : saved.with(place, drawing);
});

export function freeName(kind: DrawingTool): string {
  const taken = new Set([...classes.value, ...rois.value.map(({ name }) => name)]);
  let number = 1;
  while (taken.has(`${kind} ${number}`)) number++;
  return `${kind} ${number}`;
}

/** Without a `roi`, the region of this name is removed. */
export function changeRoi(name: string, roi?: DrawnRegion | Roi): Promise<boolean> {
  return command("roi", { image: frame.value?.address.image, name, roi });
}

export async function saveDraft(): Promise<void> {
  const drawn = draft.value;
  if (drawn && (await changeRoi(drawn.name, drawn))) await until(() => !waiting.value);
  if (draft.value === drawn) draft.value = undefined;
}
