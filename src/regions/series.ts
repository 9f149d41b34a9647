import { bisectLeft, bisectRight } from "d3-array";
import type { Point } from "../labels/index.js";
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

/**
 * Renumbers one frame's parts so that each keeps the number it had earlier in the series, and a new one gets a
 * number never used. Call it on the frames in order, passing on the `series` that it returns. It is pure, so the
 * frames may have been measured anywhere and in any order.
 */
export function nameParts(
  regions: readonly Region[],
  series: PartSeries = {},
): { regions: Region[]; series: PartSeries } {
  const next = { ...series };
  const named = [...new Set(regions.map(({ classIndex }) => classIndex))].flatMap((classIndex) => {
    const parts = regions.filter((region) => region.classIndex === classIndex);
    if (parts[0].part === undefined || parts[0].partIsFixed || parts[0].drawn) return parts;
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
  return { regions: named, series: next };
}

/** The new history's tracks start with those of `spots`, in their order. */
function follow(history: ClassHistory, spots: readonly Spot[]): ClassHistory {
  const expected = moved(history.tracks, commonShift(history.tracks, spots));
  const matches = match(expected, spots, NEARBY);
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

/** How far the subject or the camera has moved since the last frame. */
function commonShift(tracks: readonly Track[], spots: readonly Spot[]): Point {
  const shiftOf = (matches: Map<Spot, Track>) => between([...matches.values()], [...matches.keys()]);
  const inPlace = match(tracks, spots, IN_PLACE);
  const lastSeen = tracks.filter(({ framesMissed }) => framesMissed === 0);
  // After a jump, parts may land on each other's old places. Then only the whole pattern can tell.
  if (spots.length > 1 && spots.length === lastSeen.length && inPlace.size < spots.length) {
    const jump = between(lastSeen, spots);
    const keepsPattern = match(moved(lastSeen, jump), spots, IN_PLACE).size === spots.length;
    const drift = shiftOf(inPlace);
    const anchored = inPlace.size > 0 && Math.hypot(drift.x, drift.y) <= IN_PLACE.pixels;
    if (keepsPattern && !anchored) return jump;
  }
  return shiftOf(inPlace.size > 0 ? inPlace : match(tracks, spots, NEARBY));
}

function between(from: readonly Point[], to: readonly Point[]): Point {
  const mean = (axis: keyof Point) =>
    to.reduce((sum, point, i) => sum + (point[axis] - from[i][axis]) / to.length, 0);
  return { x: mean("x"), y: mean("y") };
}

function moved(tracks: readonly Track[], shift: Point): Track[] {
  return tracks.map((track) => ({ ...track, x: track.x + shift.x, y: track.y + shift.y }));
}

/** Pairs the most alike first, in place and in size, so that a speck cannot take a large part's number. */
function match(tracks: readonly Track[], spots: readonly Spot[], limit: typeof NEARBY): Map<Spot, Track> {
  const candidates: { spot: Spot; track: Track; cost: number }[] = [];
  const fromLeft = tracks.toSorted((a, b) => a.x - b.x);
  const columns = fromLeft.map(({ x }) => x);
  for (const spot of spots) {
    const farthest = limit.sizes * spot.size + limit.pixels;
    for (const track of fromLeft.slice(
      bisectLeft(columns, spot.x - farthest),
      bisectRight(columns, spot.x + farthest),
    )) {
      const reach = limit.sizes * Math.min(spot.size, track.size) + limit.pixels;
      const squared = (spot.x - track.x) ** 2 + (spot.y - track.y) ** 2;
      if (squared > reach * reach) continue;
      candidates.push({ spot, track, cost: Math.sqrt(squared) + Math.abs(spot.size - track.size) });
    }
  }
  const matches = new Map<Spot, Track>();
  const taken = new Set<Track>();
  for (const { spot, track } of candidates.sort((a, b) => a.cost - b.cost)) {
    if (matches.has(spot) || taken.has(track)) continue;
    matches.set(spot, track);
    taken.add(track);
  }
  return matches;
}
