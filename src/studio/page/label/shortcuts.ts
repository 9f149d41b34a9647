import type { Signal } from "@preact/signals";
import { openNextDoubtful } from "../panel/next-steps.js";
import { chooseClass, overlaysHidden, resizeBrush, type Tool, tool, view } from "../state/choices.js";
import { acceptMask, redo, undo } from "../state/editing.js";
import { classes } from "../state/folder.js";
import { stepThroughFrames } from "../state/frame.js";
import { acceptOutline, prompt, takeBackClick } from "../state/object-outline.js";
import { step } from "../state/place.js";
import { setter } from "../widgets/controls.js";
import { stepThroughImages } from "./filmstrip.js";
import { closePolygon, corners, dropGesture, spaceHeld } from "./gestures.js";
import { fitToStage, zoomIn, zoomOut } from "./viewport.js";

const NEXT_VIEW = { outline: "fill", fill: "probability", probability: "outline" } as const;

const pick = (chosen: Tool) => () => setter(tool)(chosen);
const hold = (held: Signal<boolean>) => () => setter(held)(true);
const nextView = () => setter(view)(NEXT_VIEW[view.value]);

/** The keys as the help shows them, what they do, and the action of each. */
export const SHORTCUT_HELP: readonly [string, string, Readonly<Record<string, () => void>>][] = [
  [
    "B  W  P  E",
    "Brush, object, polygon, eraser",
    { b: pick("brush"), w: pick("object"), p: pick("polygon"), e: pick("eraser") },
  ],
  ["R  S  L", "Box, spot, line", { r: pick("box"), s: pick("spot"), l: pick("line") }],
  ["Enter  Backspace  Esc", "Accept, take back, drop a polygon or an object", {}],
  ["0 to 9", "Choose a class", {}],
  ["[  ]", "Smaller, larger brush", { "[": () => resizeBrush(0.8), "]": () => resizeBrush(1.25) }],
  ["Ctrl+Z  Ctrl+Y", "Undo, redo", { "ctrl+z": undo, "ctrl+shift+z": redo, "ctrl+y": redo }],
  ["A", "Accept this mask", { a: acceptMask }],
  ["N", "Next doubtful image", { n: openNextDoubtful }],
  ["↑  ↓", "Other images", { arrowup: () => stepThroughImages(-1), arrowdown: () => stepThroughImages(1) }],
  [
    "←  →",
    "Other frames",
    { arrowleft: () => stepThroughFrames(-1), arrowright: () => stepThroughFrames(1) },
  ],
  ["V", "Outline, fill, probability", { v: nextView }],
  ["hold O", "See the image alone", { o: hold(overlaysHidden) }],
  ["wheel  +  −  F", "Zoom, fit", { "+": zoomIn, "=": zoomIn, "-": zoomOut, f: fitToStage }],
  ["H  hold Space", "Pan; so does the right button", { h: pick("pan"), " ": hold(spaceHeld) }],
];

const ACTIONS = Object.assign({}, ...SHORTCUT_HELP.map(([, , actions]) => actions));

/** While a polygon or an object is unfinished. At other times these keys keep their usual meaning. */
function shapeActions(): Readonly<Record<string, () => void>> {
  if (!prompt.value && corners.value.length === 0) return {};
  const takeBack = prompt.value ? takeBackClick : dropLastCorner;
  const enter = prompt.value ? acceptOutline : closePolygon;
  return { enter, escape: dropGesture, backspace: takeBack, "ctrl+z": takeBack };
}

function dropLastCorner(): void {
  corners.value = corners.value.slice(0, -1);
}

function actionFor(event: KeyboardEvent): (() => void) | undefined {
  // Windows reports AltGr, which some keyboards need for [ and ], as Ctrl with Alt.
  const control = (event.ctrlKey && !event.altKey) || event.metaKey;
  if (event.altKey && /^(Arrow\w+|\w)$/.test(event.key)) return undefined;
  const key = (control ? (event.shiftKey ? "ctrl+shift+" : "ctrl+") : "") + event.key.toLowerCase();
  if (/^\d$/.test(key) && Number(key) < classes.value.length) return () => chooseClass(Number(key));
  return shapeActions()[key] ?? ACTIONS[key];
}

function belongsToField({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.matches("select, input[type=range]")) return key.startsWith("Arrow");
  return target.matches(key === " " ? "input, summary" : "input[type=text]");
}

function releaseHeldKeys(): void {
  spaceHeld.value = false;
  overlaysHidden.value = false;
}

export function listenForShortcuts(): void {
  addEventListener("keydown", (event) => {
    const action = step.value !== "measure" && !belongsToField(event) && actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
  addEventListener("keyup", (event) => {
    // Letting go of Space would otherwise press the button that has the focus.
    if (spaceHeld.value) event.preventDefault();
    releaseHeldKeys();
  });
  addEventListener("blur", releaseHeldKeys);
}
