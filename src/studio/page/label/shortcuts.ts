import type { Signal } from "@preact/signals";
import { chooseClass, overlaysHidden, resizeBrush, step, type Tool, tool, view } from "../state/choices.js";
import { acceptMask, redo, undo } from "../state/editing.js";
import { classes } from "../state/folder.js";
import { stepThroughFrames } from "../state/frame.js";
import { stepThroughImages } from "./filmstrip.js";
import { closePolygon, corners, dropGesture, spaceHeld } from "./gestures.js";
import { openNextDoubtful } from "./next-steps.js";
import { fitToStage, zoomIn, zoomOut } from "./viewport.js";

const NEXT_VIEW = { outline: "fill", fill: "probability", probability: "outline" } as const;

const pick = (chosen: Tool) => () => {
  tool.value = chosen;
};

const hold = (held: Signal<boolean>) => () => {
  held.value = true;
};

function nextView(): void {
  view.value = NEXT_VIEW[view.value];
}

/** The keys as the help shows them, what they do, and the action of each. */
export const SHORTCUT_HELP: readonly [string, string, Readonly<Record<string, () => void>>][] = [
  [
    "B  E  P  H",
    "Brush, eraser, polygon, pan",
    { b: pick("brush"), e: pick("eraser"), p: pick("polygon"), h: pick("pan") },
  ],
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
  ["hold Space", "Pan; so does the right button", { " ": hold(spaceHeld) }],
];

const ACTIONS = Object.assign({}, ...SHORTCUT_HELP.map(([, , actions]) => actions));

/** At other times these keys keep their usual meaning. */
const POLYGON_ACTIONS: Readonly<Record<string, () => void>> = {
  enter: closePolygon,
  escape: dropGesture,
  backspace: dropLastCorner,
  "ctrl+z": dropLastCorner,
};

function dropLastCorner(): void {
  corners.value = corners.value.slice(0, -1);
}

function actionFor(event: KeyboardEvent): (() => void) | undefined {
  // Windows reports AltGr, which some keyboards need for [ and ], as Ctrl with Alt.
  const control = (event.ctrlKey && !event.altKey) || event.metaKey;
  if (event.altKey && /^(Arrow\w+|\w)$/.test(event.key)) return undefined;
  const key = (control ? (event.shiftKey ? "ctrl+shift+" : "ctrl+") : "") + event.key.toLowerCase();
  if (/^\d$/.test(key) && Number(key) < classes.value.length) return () => chooseClass(Number(key));
  return (corners.value.length > 0 ? POLYGON_ACTIONS[key] : undefined) ?? ACTIONS[key];
}

function belongsToField({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.matches("select, input[type=range]")) return key.startsWith("Arrow");
  return target.matches("input");
}

function releaseHeldKeys(): void {
  spaceHeld.value = false;
  overlaysHidden.value = false;
}

export function listenForShortcuts(): void {
  addEventListener("keydown", (event) => {
    const action = step.value === "label" && !belongsToField(event) && actionFor(event);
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
