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
  // By column, the edges that run to the right across it: only those have the region below them.
  const roofs: number[][] = [];
  let listed = 0;
  for (const hole of holes) {
    for (; listed < joined.length; listed++) {
      for (let column = joined[listed][0]; column < joined[after[listed]][0]; column++) {
        roofs[column] ??= [];
        roofs[column].push(listed);
      }
    }
    const [x, y] = hole[0];
    // An earlier slit may have cut an edge short.
    const overhead = roofs[x].filter((edge) => joined[edge][1] < y && x < joined[after[edge]][0]);
    const edge = overhead.reduce((a, b) => (joined[b][1] > joined[a][1] ? b : a));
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
