// What the user has chosen in this tab.
import { batch, signal } from "@preact/signals";
import type { Unit } from "../../../thermal/frame.js";
import type { PaletteName } from "../../../thermal/palettes.js";
import type { FrameAddress } from "../../protocol.js";
import { folder } from "./folder.js";

export type Tool = "brush" | "eraser" | "polygon" | "pan";
export type View = "outline" | "fill" | "probability";

export const step = signal<"label" | "measure">("label");
export const address = signal<FrameAddress | undefined>(undefined);
/** The user came from the results, so the mask on show is the measured one, and painting corrects it. */
export const reviewing = signal(false);
export const lastReviewed = signal<FrameAddress | undefined>(undefined);

export const tool = signal<Tool>("brush");
export const activeClass = signal(1);
export const BRUSH_LIMITS = { min: 2, max: 120 };
/** On the screen, so that zooming in gives finer strokes on a grid of any size. */
export const brushDiameter = signal(16);

export const view = signal<View>("outline");
export const overlaysHidden = signal(false);
export const palette = signal<PaletteName>("iron");
/** Holds for every image in its unit, so that colours can be compared. */
export const fixedRange = signal<{ unit: Unit; low: number; high: number } | undefined>(undefined);

/** The address bar remembers the frame, so a reload comes back to it. */
export function openFrame({ image, frame }: FrameAddress): void {
  address.value = { image, frame };
  history.replaceState(null, "", `#${new URLSearchParams({ image, frame: String(frame) })}`);
}

export function openRememberedFrame(): void {
  const { images, firstImage } = folder.value;
  const remembered = new URLSearchParams(location.hash.slice(1));
  const image = remembered.get("image") ?? "";
  const frame = Number(remembered.get("frame")) || 0;
  openFrame(images.includes(image) ? { image, frame } : { image: firstImage, frame: 0 });
}

export function goToStep(next: "label" | "measure"): void {
  batch(() => {
    step.value = next;
    reviewing.value = false;
  });
}

export function reviewFrame(target: FrameAddress): void {
  batch(() => {
    openFrame(target);
    step.value = "label";
    reviewing.value = true;
    lastReviewed.value = target;
  });
}

export function chooseClass(index: number): void {
  activeClass.value = index;
  if (tool.value !== "polygon") tool.value = "brush";
}

export function resizeBrush(factor: number): void {
  brushDiameter.value = Math.min(BRUSH_LIMITS.max, Math.max(BRUSH_LIMITS.min, brushDiameter.value * factor));
}
