// Where the frame lies on the stage: stage = offset + scale · pixel.
import { computed, signal } from "@preact/signals";
import type { Size, Vertex } from "../../../labels/index.js";
import { frame } from "../state/frame.js";

const MARGIN = 8;
const LARGEST_SCALE = 48;

export const stageSize = signal<Size>({ width: 0, height: 0 });
export const pointerOnStage = signal<Vertex | undefined>(undefined);
/** Zoom and pan carry over to frames of the same size, which suits a series. */
const moved = signal<{ grid: string; scale: number; x: number; y: number } | undefined>(undefined);

const fitted = computed(() => {
  const { width = 1, height = 1 } = frame.value ?? {};
  const stage = stageSize.value;
  const scale = Math.max(
    0.01,
    Math.min((stage.width - 2 * MARGIN) / width, (stage.height - 2 * MARGIN) / height),
  );
  const [x, y] = [(stage.width - scale * width) / 2, (stage.height - scale * height) / 2];
  return { grid: `${width} ${height}`, scale, x, y };
});

export const viewport = computed(() =>
  moved.value?.grid === fitted.value.grid ? moved.value : fitted.value,
);

export function toFramePoint([x, y]: Vertex): Vertex {
  const { scale, x: left, y: top } = viewport.value;
  return [(x - left) / scale, (y - top) / scale];
}

/** In pixels of the frame. It follows a zoom and a change of image, under a pointer that has not moved. */
export const pointer = computed(() => pointerOnStage.value && toFramePoint(pointerOnStage.value));

export function fitToStage(): void {
  moved.value = undefined;
}

export function panBy(dx: number, dy: number): void {
  moved.value = { ...viewport.value, x: viewport.value.x + dx, y: viewport.value.y + dy };
}

/** Keeps the pixel at `centre`, a point on the stage, in its place. */
export function zoomBy(factor: number, centre?: Vertex): void {
  const [x, y] = centre ?? [stageSize.value.width / 2, stageSize.value.height / 2];
  const [column, row] = toFramePoint([x, y]);
  const scale = Math.min(viewport.value.scale * factor, LARGEST_SCALE);
  if (scale <= fitted.value.scale) fitToStage();
  else moved.value = { grid: fitted.value.grid, scale, x: x - scale * column, y: y - scale * row };
}

export const zoomIn = () => zoomBy(1.5);
export const zoomOut = () => zoomBy(1 / 1.5);
