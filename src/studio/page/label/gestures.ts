// Turns what mouse, pen and finger do on the stage into strokes, polygons, prompts, drawn regions and panning.
import { effect, signal } from "@preact/signals";
import { fillPolygon, type Vertex } from "../../../labels/shapes.js";
import { activeClass, brushDiameter, type DrawingTool, isDrawingTool, tool } from "../state/choices.js";
import { canPaint, eraserInk, paint } from "../state/editing.js";
import { frame, type ShownFrame } from "../state/frame.js";
import { canOutline, dropPrompt, promptWithBox, promptWithClick } from "../state/object-outline.js";
import { draft, freeName, rois, saveDraft } from "../state/rois.js";
import { sweepDisc } from "./brush.js";
import { panBy, pointerOnStage, toFramePoint, viewport, zoomBy } from "./viewport.js";

const MIDDLE_BUTTON = 1;
const RIGHT_BUTTON = 2;
const PEN_ERASER = 5;
/** Points this near to each other, on the screen, are the same to a hand. */
const REACH = 8;

export interface Stroke {
  readonly ink: number;
  readonly radius: number;
  readonly points: readonly Vertex[];
}

/** The stroke under way. It becomes pixels only when it ends. */
export const stroke = signal<Stroke | undefined>(undefined);
/** The box that is being dragged around an object. */
export const promptBox = signal<readonly [Vertex, Vertex] | undefined>(undefined);
export const corners = signal<readonly Vertex[]>([]);
export const spaceHeld = signal(false);

/** What a press has begun. It hears of points in pixels of the frame. */
interface Drag {
  move(point: Vertex): void;
  end?(): void;
}

/** Only the pointer that began a drag continues it, so a palm beside a pen does nothing. */
let drag: (Drag & { readonly pointerId: number }) | undefined;

effect(() => {
  // An unfinished shape belongs to one frame and one tool.
  void [frame.value, tool.value];
  dropGesture();
});

export function dropGesture(): void {
  drag = undefined;
  stroke.value = undefined;
  promptBox.value = undefined;
  draft.value = undefined;
  corners.value = [];
  dropPrompt();
}

function isNear([ax, ay]: Vertex, [bx, by]: Vertex): boolean {
  return Math.hypot(ax - bx, ay - by) * viewport.value.scale < REACH;
}

/** The nearest point that lies in one of the frame's pixels. */
function within({ width, height }: ShownFrame, [x, y]: Vertex): Vertex {
  return [Math.min(Math.max(x, 0), width - 0.01), Math.min(Math.max(y, 0), height - 0.01)];
}

function startPan([fromX, fromY]: Vertex): Drag {
  return { move: ([x, y]) => panBy((x - fromX) * viewport.value.scale, (y - fromY) * viewport.value.scale) };
}

function startStroke(shown: ShownFrame, from: Vertex, ink: number): Drag {
  const radius = brushDiameter.value / 2 / viewport.value.scale;
  const points = [from];
  stroke.value = { ink, radius, points };
  return {
    move(point) {
      points.push(point);
      stroke.value = { ink, radius, points };
    },
    end() {
      const covered = new Uint8Array(shown.values.length);
      for (const [at, point] of points.entries()) {
        sweepDisc(shown, points[at - 1] ?? point, point, radius, (pixel) => {
          covered[pixel] = 1;
        });
      }
      paint(covered, ink);
      stroke.value = undefined;
    },
  };
}

function startPrompt(shown: ShownFrame, from: Vertex): Drag {
  return {
    move(point) {
      promptBox.value = isNear(from, point) ? undefined : [from, within(shown, point)];
    },
    end() {
      if (promptBox.value) promptWithBox(...promptBox.value);
      else promptWithClick(from);
      promptBox.value = undefined;
    },
  };
}

/** A press on a point of a drawn region moves that point. Anywhere else it begins a new region. */
function startDrawing(shown: ShownFrame, from: Vertex, newKind: DrawingTool): Drag {
  const grabbed = rois.value.find(({ points }) => points.some((point) => isNear(point, from)));
  const { name, kind } = grabbed ?? { name: freeName(newKind), kind: newKind };
  // A box runs along the edges of pixels, and spots and lines through their middles.
  const snap = ([x, y]: Vertex): Vertex =>
    kind === "box" ? [Math.round(x), Math.round(y)] : [Math.floor(x) + 0.5, Math.floor(y) + 0.5];
  const points = grabbed?.points ?? Array(kind === "spot" ? 1 : 2).fill(snap(from));
  const moved = grabbed ? points.findIndex((point) => isNear(point, from)) : points.length - 1;
  draft.value = { name, kind, points };
  return {
    move(point) {
      draft.value = { name, kind, points: points.with(moved, snap(within(shown, point))) };
    },
    end() {
      const [a, b] = draft.value?.points ?? [];
      const isEmpty = b && (kind === "box" ? a[0] === b[0] || a[1] === b[1] : String(a) === String(b));
      if (isEmpty) draft.value = undefined;
      else void saveDraft();
    },
  };
}

function addCorner(point: Vertex): undefined {
  const [first] = corners.value;
  if (!first || !isNear(first, point)) corners.value = [...corners.value, point];
  else closePolygon();
}

export function closePolygon(): void {
  if (!frame.value || corners.value.length < 3) return;
  const { width, height } = frame.value;
  const covered = new Uint8Array(width * height);
  fillPolygon({ width, height, indexes: covered }, corners.value, 1);
  paint(covered, activeClass.value);
  corners.value = [];
}

function startDrag(point: Vertex, button: number): Drag | undefined {
  const shown = frame.value;
  if (tool.value === "pan" || spaceHeld.value || [MIDDLE_BUTTON, RIGHT_BUTTON].includes(button))
    return startPan(point);
  if (!shown) return undefined;
  if (isDrawingTool(tool.value)) return startDrawing(shown, within(shown, point), tool.value);
  if (!canPaint.value) return undefined;
  if (tool.value === "polygon") return addCorner(point);
  if (tool.value === "object") return canOutline.value ? startPrompt(shown, within(shown, point)) : undefined;
  const erases = tool.value === "eraser" || button === PEN_ERASER;
  return startStroke(shown, point, erases ? eraserInk.value : activeClass.value);
}

function onStage(event: MouseEvent, stage = event.currentTarget): Vertex {
  const { left, top } = (stage as Element).getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

function onPointerDown(event: PointerEvent): void {
  // A finger is cancelled by the pen that follows it: it was the hand coming to rest.
  if (drag && event.pointerType !== "pen") return;
  // The stage takes no focus, so a field that has it would go on taking the keys.
  (document.activeElement as HTMLElement | null)?.blur();
  const started = startDrag(toFramePoint(onStage(event)), event.button);
  drag = started && { ...started, pointerId: event.pointerId };
  if (drag) (event.currentTarget as Element).setPointerCapture(event.pointerId);
}

function onPointerMove(event: PointerEvent): void {
  // A pen reports more often than the screen is drawn.
  for (const step of drag?.pointerId === event.pointerId ? [...event.getCoalescedEvents(), event] : [])
    drag?.move(toFramePoint(onStage(step, event.currentTarget)));
  pointerOnStage.value = onStage(event);
}

function onPointerUp(event: PointerEvent): void {
  if (drag?.pointerId !== event.pointerId) return;
  drag.end?.();
  drag = undefined;
}

export const stageListeners = {
  onPointerDown,
  onPointerMove,
  onPointerUp,
  onPointerCancel: onPointerUp,
  onDblClick: closePolygon,
  onContextMenu: (event: Event) => event.preventDefault(),
  onPointerLeave() {
    pointerOnStage.value = undefined;
  },
  onWheel(event: WheelEvent) {
    event.preventDefault();
    // A pinch on a touchpad comes as small steps with Ctrl.
    const rate = event.ctrlKey ? 0.01 : 0.002;
    zoomBy(Math.exp(-rate * event.deltaY), onStage(event));
  },
};
