// Turns what mouse, pen and finger do on the stage into strokes, polygons and panning.
import { effect, signal } from "@preact/signals";
import { fillPolygon } from "../../../labels/polygon.js";
import { activeClass, brushDiameter, tool } from "../state/choices.js";
import { canPaint, eraserInk, paint } from "../state/editing.js";
import { frame, type ShownFrame } from "../state/frame.js";
import { sweepDisc } from "./brush.js";
import { type Point, panBy, pointer, toFramePoint, viewport, zoomBy } from "./viewport.js";

const MIDDLE_BUTTON = 1;
const RIGHT_BUTTON = 2;
const PEN_ERASER = 5;
/** A click this near to the first corner, on the screen, closes the polygon. */
const CLOSING_DISTANCE = 8;

export interface Stroke {
  readonly ink: number;
  readonly radius: number;
  readonly points: readonly Point[];
}

/** The stroke under way. It becomes pixels only when it ends. */
export const stroke = signal<Stroke | undefined>(undefined);
export const corners = signal<readonly Point[]>([]);
export const spaceHeld = signal(false);

/** Only the pointer that began a drag continues it, so a palm beside a pen does nothing. */
let drag: { readonly pointerId: number; last: Point } | undefined;

effect(() => {
  // An unfinished shape belongs to one frame and one tool.
  void [frame.value, tool.value];
  dropGesture();
});

export function dropGesture(): void {
  drag = undefined;
  stroke.value = undefined;
  corners.value = [];
}

function onStage(event: MouseEvent, stage: EventTarget | null): Point {
  const { left, top } = (stage as Element).getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

function onPointerDown(event: PointerEvent): void {
  // A finger is cancelled by the pen that follows it: it was the hand coming to rest.
  if (drag && event.pointerType !== "pen") return;
  const point = onStage(event, event.currentTarget);
  const pans =
    tool.value === "pan" || spaceHeld.value || [MIDDLE_BUTTON, RIGHT_BUTTON].includes(event.button);
  if (!pans && !canPaint.value) return;
  if (!pans && tool.value === "polygon") {
    addCorner(toFramePoint(point));
    return;
  }
  (event.currentTarget as Element).setPointerCapture(event.pointerId);
  drag = { pointerId: event.pointerId, last: point };
  const ink = tool.value === "eraser" || event.button === PEN_ERASER ? eraserInk.value : activeClass.value;
  const radius = brushDiameter.value / 2 / viewport.value.scale;
  stroke.value = pans ? undefined : { ink, radius, points: [toFramePoint(point)] };
}

function onPointerMove(event: PointerEvent): void {
  const point = onStage(event, event.currentTarget);
  if (drag?.pointerId === event.pointerId) {
    // A pen reports more often than the screen is drawn.
    const path = [...event.getCoalescedEvents(), event].map((it) =>
      toFramePoint(onStage(it, event.currentTarget)),
    );
    if (stroke.value) stroke.value = { ...stroke.value, points: [...stroke.value.points, ...path] };
    else panBy(point[0] - drag.last[0], point[1] - drag.last[1]);
    drag.last = point;
  }
  pointer.value = toFramePoint(point);
}

function onPointerUp(event: PointerEvent): void {
  if (drag?.pointerId !== event.pointerId) return;
  if (stroke.value && frame.value) paint(coverage(stroke.value, frame.value), stroke.value.ink);
  drag = undefined;
  stroke.value = undefined;
}

function coverage({ points, radius }: Stroke, shown: ShownFrame): Uint8Array {
  const covered = new Uint8Array(shown.values.length);
  for (const [at, point] of points.entries()) {
    sweepDisc(shown, points[at - 1] ?? point, point, radius, (pixel) => {
      covered[pixel] = 1;
    });
  }
  return covered;
}

function addCorner([x, y]: Point): void {
  const [first] = corners.value;
  const closes = first && Math.hypot(x - first[0], y - first[1]) * viewport.value.scale < CLOSING_DISTANCE;
  if (!closes) corners.value = [...corners.value, [x, y]];
  else if (corners.value.length > 2) closePolygon();
}

export function closePolygon(): void {
  if (!frame.value || corners.value.length < 3) return;
  const { width, height } = frame.value;
  const covered = new Uint8Array(width * height);
  fillPolygon({ width, height, indexes: covered }, corners.value, 1);
  paint(covered, activeClass.value);
  corners.value = [];
}

export const stageListeners = {
  onPointerDown,
  onPointerMove,
  onPointerUp,
  onPointerCancel: onPointerUp,
  onDblClick: closePolygon,
  onContextMenu: (event: Event) => event.preventDefault(),
  onPointerLeave() {
    pointer.value = undefined;
  },
  onWheel(event: WheelEvent) {
    event.preventDefault();
    // A pinch on a touchpad comes as small steps with Ctrl.
    const rate = event.ctrlKey ? 0.01 : 0.002;
    zoomBy(Math.exp(-rate * event.deltaY), onStage(event, event.currentTarget));
  },
};
