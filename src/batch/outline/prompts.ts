import { least } from "d3-array";
import { type Bounds, meansBackground, meansUnlabelled, type Roi, shapeBounds } from "../../labels/index.js";
import type { PromptPoint } from "../../pretrained/index.js";

/** One object to outline, or one part of it if several have the same name and group. */
export interface NamedPrompt extends Pick<Roi, "name" | "group"> {
  readonly box?: Bounds;
  readonly points: PromptPoint[];
}

type Click = Pick<Roi, "name" | "group"> & PromptPoint;

/** Sorts an image's shapes into prompts, and shapes that are outlines already. */
export function promptsOf(shapes: readonly Roi[]): { prompts: NamedPrompt[]; drawn: Roi[] } {
  const prompts: NamedPrompt[] = [];
  const clicks: Click[] = [];
  const drawn: Roi[] = [];
  for (const shape of shapes) {
    const { name, group } = shape;
    const inside = !meansBackground(name);
    if (meansUnlabelled(name)) drawn.push(shape);
    else if (shape.kind === "spot")
      clicks.push(...shape.points.map(([x, y]) => ({ name, group, x, y, inside })));
    else if (inside && isBox(shape)) prompts.push({ name, group, box: shapeBounds(shape), points: [] });
    else drawn.push(shape);
  }
  for (const click of clicks.filter(({ inside }) => inside)) {
    const owner = ownerOf(click, prompts);
    if (owner) owner.points.push(click);
    else prompts.push({ name: click.name, group: click.group, points: [click] });
  }
  for (const click of clicks.filter(({ inside }) => !inside))
    for (const prompt of excludersOf(click, prompts)) prompt.points.push(click);
  return { prompts, drawn };
}

/** Converters to COCO write a box as a polygon of its four corners. */
function isBox(shape: Roi): boolean {
  if (shape.kind !== "polygon") return shape.kind === "box";
  const [left, top, right, bottom] = shapeBounds(shape);
  const atCorners = shape.points.every(
    ([x, y]) => (x === left || x === right) && (y === top || y === bottom),
  );
  return atCorners && !shape.holes?.length && new Set(shape.points.map(String)).size === 4;
}

/** The object that a click lies on: that of its group or, without one, the least box of its name around it. */
function ownerOf(click: Click, prompts: readonly NamedPrompt[]): NamedPrompt | undefined {
  const namesakes = prompts.filter(({ name }) => name === click.name);
  if (click.group === undefined)
    return least(
      namesakes.filter((prompt) => holds(prompt, click)),
      areaOf,
    );
  const inGroup = namesakes.filter(({ group }) => group === click.group);
  return least(inGroup, (prompt) => distance(prompt, click));
}

/** The objects that a click lies outside: those of its group, else the boxes around it, else the nearest. */
function excludersOf(click: Click, prompts: readonly NamedPrompt[]): NamedPrompt[] {
  const inGroup = prompts.filter(({ group }) => group !== undefined && group === click.group);
  if (inGroup.length > 0) return inGroup;
  const around = prompts.filter((prompt) => holds(prompt, click));
  const nearest = least(
    prompts.filter(({ box }) => !box),
    (prompt) => distance(prompt, click),
  );
  return around.length > 0 || !nearest ? around : [nearest];
}

function holds(prompt: NamedPrompt, point: PromptPoint): boolean {
  return prompt.box !== undefined && distance(prompt, point) === 0;
}

function distance(prompt: NamedPrompt, { x, y }: PromptPoint): number {
  const [left, top, right, bottom] = placeOf(prompt);
  return Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
}

function areaOf(prompt: NamedPrompt): number {
  const [left, top, right, bottom] = placeOf(prompt);
  return (right - left) * (bottom - top);
}

/** A prompt's box, or else its first click. */
export function placeOf({ box, points: [first] }: NamedPrompt): Bounds {
  return box ?? [first.x, first.y, first.x, first.y];
}
