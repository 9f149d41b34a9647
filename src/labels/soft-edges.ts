import { channelsOf, classOfColor, type Paint } from "./class-colors.js";
import { type LabelImage, MOST_COLORS, notLabels } from "./label-image.js";

/** Distances are in RGB levels. Closer than this, two paints are one, roughened by lossy compression. */
const SAME_PAINT = 28;
/** Class indexes are closer to each other than this, and so are never taken for the ends of a blend. */
const DISTINCT_PAINT = 64;
/** One or two shades between two others may be classes of their own. */
const FEWEST_BLENDS = 3;
/** In a soft file, a paint this far from every blend is a thin class of its own. */
const FARTHEST_FRINGE = 112;
const MANY_PAINTS = 32;
/** The share of pixels that differ from a neighbour. */
const ROUGH_AS_A_PICTURE = 0.3;

type Color = readonly number[];

interface Blend {
  /** The distance from the paint to the blend. */
  readonly off: number;
  readonly nearer: Paint;
  /** Whether it lies well between its two ends. */
  readonly mixed: boolean;
}

/**
 * Undoes anti-aliasing, feathering and lossy compression, which would otherwise make a class of every shade
 * along an edge: a blend of two paints becomes the one that it is nearer to.
 */
export function hardenEdges(image: LabelImage, file?: string): LabelImage {
  const paints = [...new Set(image.paints.values())].filter((paint) => paint !== null);
  if (paints.length > MOST_COLORS) throw notLabels(file);
  if (paints.length < FEWEST_BLENDS + 2 || paints.filter(classOfColor).length >= paints.length - 1)
    return image;
  const isMany = paints.length > MANY_PAINTS;
  if (image.palette === "full" && !isMany) return image;
  const { flatPixels, roughShare } = measureFlatness(image);
  if (isMany && roughShare > ROUGH_AS_A_PICTURE && image.palette !== "full") throw notLabels(file);
  const solids = solidPaints(paints, flatPixels);
  if (solids.size === MANY_PAINTS) return image;

  const blends = new Map(paints.map((paint) => [paint, nearestBlend(channelsOf(paint), solids)]));
  // Class indexes all lie near black, so it is no sign of compression to lie there.
  const isFringe = (paint: Paint, { off, mixed, nearer }: Blend) =>
    !flatPixels.has(paint) && off < SAME_PAINT && (mixed || Math.max(...channelsOf(nearer)) > DISTINCT_PAINT);
  const fringes = [...blends].filter(([paint, blend]) => !solids.has(paint) && isFringe(paint, blend));
  if (fringes.length < Math.max(FEWEST_BLENDS, flatPixels.size)) return image;
  const hardened = new Map(image.paints);
  for (const [code, paint] of image.paints) {
    const blend = paint && blends.get(paint);
    if (blend && blend.off < FARTHEST_FRINGE) hardened.set(code, blend.nearer);
  }
  return { ...image, palette: undefined, paints: hardened };
}

/** For each paint, how many pixels equal their four neighbours; and the share of pixels that do not. */
function measureFlatness({ codes, width, paints }: LabelImage) {
  const counts = new Uint32Array(2 ** 16);
  let rough = 0;
  for (let at = width; at < codes.length - width; at++) {
    const code = codes[at];
    const level = code === codes[at - 1] && code === codes[at + 1];
    if (level && code === codes[at - width] && code === codes[at + width]) counts[code]++;
    else rough++;
  }
  const flatPixels = new Map<Paint, number>();
  for (const [code, paint] of paints) {
    if (paint && counts[code] > 0) flatPixels.set(paint, (flatPixels.get(paint) ?? 0) + counts[code]);
  }
  return { flatPixels, roughShare: rough / codes.length };
}

/** The paints that fill areas, commonest first, without those that are nearly a commoner one. */
function solidPaints(paints: readonly Paint[], flatPixels: ReadonlyMap<Paint, number>): Map<Paint, Color> {
  const solids = new Map<Paint, Color>();
  const byArea = paints.toSorted((a, b) => (flatPixels.get(b) ?? 0) - (flatPixels.get(a) ?? 0));
  for (const paint of byArea) {
    const color = channelsOf(paint);
    // A small, soft spot has no flat inside, but its full strength is still a pure colour.
    const pure = color.every((channel) => channel === 0 || channel === 255);
    if ((!flatPixels.has(paint) && !pure) || solids.size === MANY_PAINTS) continue;
    if ([...solids.values()].every((other) => distance(color, other) >= SAME_PAINT)) solids.set(paint, color);
  }
  return solids;
}

/** The closest point to `color` among the solids and the lines between them. */
function nearestBlend(color: Color, solids: ReadonlyMap<Paint, Color>): Blend {
  let best = { off: Infinity, nearer: "", mixed: false };
  for (const [nearer, from] of solids) {
    for (const to of solids.values()) {
      const length = distance(from, to);
      const along = color.reduce((sum, channel, i) => sum + (channel - from[i]) * (to[i] - from[i]), 0);
      const share = length < DISTINCT_PAINT ? 0 : Math.max(0, Math.min(0.5, along / length ** 2));
      const blend = from.map((channel, i) => channel + share * (to[i] - channel));
      const off = distance(color, blend);
      if (off < best.off - 1e-6) best = { off, nearer, mixed: share > 0.15 };
    }
  }
  return best;
}

function distance(a: Color, b: Color): number {
  return Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}
