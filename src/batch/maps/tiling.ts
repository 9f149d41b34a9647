/** A tile's place along one side of a map. */
export interface Span {
  readonly start: number;
  /** How many of its pixels lie on the map: fewer than the tile has only if the map is smaller. */
  readonly length: number;
  /** How many of them the tile before it has too. */
  readonly shared: number;
}

/** Of a tile's side. What is cut by one tile's edge then lies well inside its neighbour. */
const LEAST_OVERLAP = 1 / 4;

/** Whole tiles, evenly spaced from one edge to the other. */
export function spansAlong(length: number, tile: number): Span[] {
  if (length <= tile) return [{ start: 0, length, shared: 0 }];
  const steps = Math.ceil((length - tile) / (tile * (1 - LEAST_OVERLAP)));
  const startOf = (step: number) => Math.round((step * (length - tile)) / steps);
  return Array.from({ length: steps + 1 }, (_, step) => ({
    start: startOf(step),
    length: tile,
    shared: step === 0 ? 0 : startOf(step - 1) + tile - startOf(step),
  }));
}

/** How much a tile's word counts at each of its pixels: most in the middle, and next to nothing at the edges. */
export function tent(length: number): Float32Array {
  return Float32Array.from({ length }, (_, i) => Math.min(i + 0.5, length - i - 0.5));
}

/** Which of `length` pixels stands at a place beyond them, if they go on as in a mirror. */
export function mirrored(place: number, length: number): number {
  const phase = place % (2 * length);
  return phase < length ? phase : 2 * length - 1 - phase;
}
