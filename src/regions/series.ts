import { bisectLeft, bisectRight, group, least, sum } from "d3-array";
import type { Point } from "../labels/runs.js";
import { areaOf, type Region } from "./region.js";

interface Spot extends Point {
  /** The side of a square of the same area. */
  readonly size: number;
}

/** Where a part is expected. */
interface Track extends Spot {
  readonly part: number;
  readonly framesMissed: number;
}

interface ClassHistory {
  readonly tracks: readonly Track[];
  readonly partsNamed: number;
}

/** What `nameParts` remembers of the frames so far, by class index, as plain JSON data. */
export type PartSeries = Readonly<Record<number, ClassHistory | undefined>>;

/** Bounds memory and time in a long, noisy series: small parts long missing are forgotten. */
const MOST_MISSING = 256;

/** How far a part may be from where it is expected, as a multiple of its size and in pixels. */
const IN_PLACE = { sizes: 0.5, pixels: 2 };
const NEARBY = { sizes: 1.5, pixels: 12 };

/** A match is clear if every rival is this many times as far off: the ratio test of Lowe (2004, section 7.1). */
const CLEARLY_NEARER = 2.5;

/** Fewer parts than this are no repeating pattern, however evenly they are spaced. */
const FEWEST_IN_A_PATTERN = 6;

/**
 * Renumbers one frame's parts so that each keeps the number it had earlier in the series, where it is clear which
 * that is. Any other gets a number never used. Call it on the frames in order, passing on the `series` that it
 * returns. It is pure, so the frames may have been measured anywhere and in any order.
 */
export function nameParts(
  regions: readonly Region[],
  series: PartSeries = {},
): { regions: Region[]; series: PartSeries } {
  const next = { ...series };
  const found = regions.filter(({ drawn }) => !drawn);
  const named = [...group(found, ({ classIndex }) => classIndex)].flatMap(([classIndex, parts]) => {
    if (parts[0].part === undefined || parts[0].partIsFixed) return parts;
    const spots = parts.map((part) => ({ x: 0, y: 0, ...part.centroid, size: Math.sqrt(areaOf(part)) }));
    const history = follow(series[classIndex] ?? { tracks: [], partsNamed: 0 }, spots);
    next[classIndex] = history;
    return parts
      .map((region, i) => {
        const { part } = history.tracks[i];
        return { ...region, part, ...(part !== region.part && { partInFrame: region.part }) };
      })
      .sort((a, b) => a.part - b.part);
  });
  return { regions: [...named, ...regions.filter(({ drawn }) => drawn)], series: next };
}

/** The new history's tracks start with those of `spots`, in their order. */
function follow(history: ClassHistory, spots: readonly Spot[]): ClassHistory {
  const shift = commonShift(history.tracks, spots);
  const expected = moved(history.tracks, shift);
  const matches = matchTracks(expected, spots, NEARBY);
  const hasMoved = Math.hypot(shift.x, shift.y) > IN_PLACE.pixels;
  if (!isSameView(matches, expected, spots) || (hasMoved && repeats(spots))) matches.clear();
  let { partsNamed } = history;
  const seen = spots.map((spot) => ({
    ...spot,
    part: matches.get(spot)?.part ?? ++partsNamed,
    framesMissed: 0,
  }));
  const found = new Set(matches.values());
  const missing = expected
    .filter((track) => !found.has(track))
    .map((track) => ({ ...track, framesMissed: track.framesMissed + 1 }))
    .sort((a, b) => b.size / b.framesMissed - a.size / a.framesMissed);
  return { tracks: [...seen, ...missing.slice(0, MOST_MISSING)], partsNamed };
}

/** In another view a few parts match by chance. In the same one, most of one frame's do, by number or by area. */
function isSameView(matches: Map<Spot, Track>, tracks: readonly Track[], spots: readonly Spot[]): boolean {
  const lastSeen = tracks.filter(({ framesMissed }) => framesMissed === 0);
  const matched = new Set([...matches.keys(), ...matches.values()]);
  const isMost = (parts: readonly Spot[], weight: (spot: Spot) => number) =>
    2 *
      sum(
        parts.filter((part) => matched.has(part)),
        weight,
      ) >=
    sum(parts, weight);
  return [spots, lastSeen].some((parts) => isMost(parts, () => 1) || isMost(parts, ({ size }) => size ** 2));
}

/** Whether most parts land on others after a step to a neighbour, as a field's plots do. Then no shift can be told. */
function repeats(spots: readonly Spot[]): boolean {
  if (spots.length < FEWEST_IN_A_PATTERN) return false;
  const middle = spots[spots.length >> 1];
  const others = spots.filter((spot) => spot !== middle);
  const neighbour = least(others, ({ x, y }) => Math.hypot(x - middle.x, y - middle.y)) ?? middle;
  return 2 * match(moved(spots, between([middle], [neighbour])), spots, IN_PLACE).size >= spots.length;
}

/** How far the subject or the camera has moved since the last frame. */
function commonShift(tracks: readonly Track[], spots: readonly Spot[]): Point {
  const shiftOf = (matches: Map<Spot, Track>) => between([...matches.values()], [...matches.keys()]);
  const inPlace = matchTracks(tracks, spots, IN_PLACE);
  const lastSeen = tracks.filter(({ framesMissed }) => framesMissed === 0);
  // After a jump, parts may land on each other's old places. Then only the whole pattern can tell.
  if (spots.length > 1 && spots.length === lastSeen.length && inPlace.size < spots.length) {
    const jump = between(lastSeen, spots);
    const keepsPattern = match(moved(lastSeen, jump), spots, IN_PLACE).size === spots.length;
    const drift = shiftOf(inPlace);
    const anchored = inPlace.size > 0 && Math.hypot(drift.x, drift.y) <= IN_PLACE.pixels;
    if (keepsPattern && !anchored) return jump;
  }
  return shiftOf(inPlace.size > 0 ? inPlace : matchTracks(tracks, spots, NEARBY));
}

function between(from: readonly Point[], to: readonly Point[]): Point {
  const mean = (axis: keyof Point) =>
    to.reduce((sum, point, i) => sum + (point[axis] - from[i][axis]) / to.length, 0);
  return { x: mean("x"), y: mean("y") };
}

function moved<T extends Spot>(spots: readonly T[], shift: Point): T[] {
  return spots.map((spot) => ({ ...spot, x: spot.x + shift.x, y: spot.y + shift.y }));
}

/** The parts of the last frame choose first, and those that have been missing take what is left. */
function matchTracks(
  tracks: readonly Track[],
  spots: readonly Spot[],
  limit: typeof NEARBY,
): Map<Spot, Track> {
  const recent = match(
    tracks.filter(({ framesMissed }) => framesMissed === 0),
    spots,
    limit,
  );
  const missing = tracks.filter(({ framesMissed }) => framesMissed > 0);
  return new Map([...recent, ...[...match(missing, spots, limit)].filter(([spot]) => !recent.has(spot))]);
}

/** Pairs those that are clearly most alike, in place and in size, so that a speck cannot take a large part's number. */
function match<T extends Spot>(
  tracks: readonly T[],
  spots: readonly Spot[],
  limit: typeof NEARBY,
): Map<Spot, T> {
  const reachOf = ({ size }: Spot) => limit.sizes * size + limit.pixels;
  const candidates: { spot: Spot; track: T; cost: number }[] = [];
  const twoLeastCosts = new Map<Spot, number[]>();
  const fromLeft = tracks.toSorted((a, b) => a.x - b.x);
  const columns = fromLeft.map(({ x }) => x);
  for (const spot of spots) {
    const farthest = CLEARLY_NEARER * reachOf(spot);
    const end = bisectRight(columns, spot.x + farthest);
    for (let i = bisectLeft(columns, spot.x - farthest); i < end; i++) {
      const track = fromLeft[i];
      if (Math.abs(spot.y - track.y) > farthest) continue;
      const distance = Math.hypot(spot.x - track.x, spot.y - track.y);
      // Centroids are not sure to within half a pixel.
      const cost = 0.5 + distance + Math.abs(spot.size - track.size);
      if (distance <= Math.min(reachOf(spot), reachOf(track))) candidates.push({ spot, track, cost });
      for (const end of [spot, track]) {
        const [best = Infinity, second = Infinity] = twoLeastCosts.get(end) ?? [];
        if (cost < second) twoLeastCosts.set(end, [Math.min(cost, best), Math.max(cost, best)]);
      }
    }
  }
  const isClear = (end: Spot, cost: number) =>
    CLEARLY_NEARER * cost <= (twoLeastCosts.get(end)?.[1] ?? Infinity);
  const clear = candidates.filter(({ spot, track, cost }) => isClear(spot, cost) && isClear(track, cost));
  return new Map(clear.map(({ spot, track }) => [spot, track]));
}
