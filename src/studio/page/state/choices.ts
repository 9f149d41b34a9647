// What the user has chosen in this tab.
import { effect, type Signal, signal } from "@preact/signals";
import type { PaletteName, Unit } from "../../../thermal/index.js";
import { classes, folder, hasBackground } from "./folder.js";

export const DRAWING_TOOLS = ["box", "spot", "line"] as const;
export type DrawingTool = (typeof DRAWING_TOOLS)[number];
export type Tool = "object" | "brush" | "eraser" | "polygon" | DrawingTool | "pan";
export type View = "outline" | "fill" | "probability";

export function isDrawingTool(tool: Tool): tool is DrawingTool {
  return DRAWING_TOOLS.some((it) => it === tool);
}

/** A choice that outlasts a reload. */
export function remembered<Value>(name: string, initial: Value): Signal<Value> {
  const key = `${folder.id}/${name}`;
  const choice = signal<Value>(JSON.parse(sessionStorage.getItem(key) ?? "null") ?? initial);
  effect(() => sessionStorage.setItem(key, JSON.stringify(choice.value ?? null)));
  return choice;
}

export const tool = remembered<Tool>("tool", "brush");
export const activeClass = remembered("class", 1);
export const BRUSH_LIMITS = { min: 2, max: 120 };
/** On the screen, so that zooming in gives finer strokes on a grid of any size. */
export const brushDiameter = remembered("brush", 16);

export const view = remembered<View>("view", "outline");
export const overlaysHidden = signal(false);
export const showsPhoto = remembered("photo", true);
export const palette = remembered<PaletteName>("palette", "iron");
/** Holds for every image in its unit, so that colours can be compared. */
export const fixedRange = remembered<{ unit: Unit; low: number; high: number } | undefined>(
  "range",
  undefined,
);

effect(() => {
  // Its class may be removed, also by another tab.
  if (activeClass.value >= classes.value.length) activeClass.value = classes.value.length - 1;
});

effect(() => {
  // The background is no object.
  if (tool.value === "object" && hasBackground.peek() && activeClass.peek() === 0) activeClass.value = 1;
});

export function chooseClass(index: number): void {
  activeClass.value = index;
  const suits = tool.value === "polygon" || (tool.value === "object" && (index > 0 || !hasBackground.value));
  if (!suits) tool.value = "brush";
}

export function resizeBrush(factor: number): void {
  brushDiameter.value = Math.min(BRUSH_LIMITS.max, Math.max(BRUSH_LIMITS.min, brushDiameter.value * factor));
}
