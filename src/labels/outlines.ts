import type { Size } from "./grid.js";
import type { ClassNames } from "./label-map.js";
import type { Vertex } from "./polygon.js";

/** A closed path along pixel edges. Its first vertex, which is not repeated, is the leftmost of its top ones. */
export type Ring = readonly Vertex[];

/** One piece of a class, whose pixels are joined side to side. */
export interface Outline {
  readonly classIndex: number;
  readonly pixels: number;
  /** The outer ring, clockwise on the screen, then a ring for each hole, from the top down. */
  readonly rings: readonly Ring[];
}

/** A mask as polygons, in plain JSON data. */
export interface Outlines extends Size {
  readonly classes: ClassNames;
  readonly parts: readonly Outline[];
}

/**
 * One ring for a format that has no holes: each hole is reached through a slit of no width, straight up from its
 * first vertex. The slits run between pixel centres, so filling the ring gives back the same pixels.
 */
export function joinRings([outer, ...holes]: readonly Ring[]): Ring {
  const joined = [...outer];
  const after = joined.map((_, i) => (i + 1) % joined.length);
  for (const hole of holes) {
    const [x, y] = hole[0];
    let edge = -1;
    for (let i = 0; i < joined.length; i++) {
      const from = joined[i];
      // Only the edges that run to the right have the region below them.
      const overhead = from[1] < y && from[0] <= x && x < joined[after[i]][0];
      if (overhead && (edge < 0 || from[1] > joined[edge][1])) edge = i;
    }
    const mouth: Vertex = [x, joined[edge][1]];
    const rest = after[edge];
    after[edge] = joined.length;
    for (const vertex of [mouth, ...hole, hole[0], mouth]) after.push(joined.push(vertex));
    after[after.length - 1] = rest;
  }
  let at = 0;
  return joined.map(() => {
    const vertex = joined[at];
    at = after[at];
    return vertex;
  });
}
