import type { Box } from "../../io/raster.js";
import { type Colour, colourAt, distanceBetween } from "./colour-curve.js";

/** A picture in 8 bits: one grey channel, or red, green, blue and perhaps alpha. */
export interface Pixels {
  readonly width: number;
  readonly height: number;
  readonly bytes: Uint8Array;
  readonly channels: number;
}

export interface ColourBar {
  readonly box: Box;
  /** 256 colours from the bottom, or from the left. */
  readonly colours: readonly Colour[];
}

/** The picture with `along` running the way that a bar would, from cold to hot. */
interface View {
  readonly length: number;
  readonly breadth: number;
  colour(along: number, across: number): Colour;
  /** The same as its first number, but quicker, and rough. */
  brightness(along: number, across: number): number;
}

/** From the first to the last line along, and across. */
interface Strip {
  readonly start: number;
  readonly end: number;
  readonly first: number;
  readonly last: number;
}

/** Where along the picture's side bars are looked for. In one place, a bar may be as bright as what is beside it. */
const PROBES = [0.5, 0.4, 0.6, 0.3, 0.7];
/** As shares of the picture's sides. */
const [MARGIN, THICKEST, SHORTEST] = [0.3, 0.12, 0.25];
const THINNEST_PIXELS = 3;
// In grey levels: the ripple that JPEG leaves across a bar, and an edge beside it.
const [RIPPLE, EDGE] = [14, 12];
/** Along most of a bar, its sides stand out by this much. */
const CLEAR_EDGE = 35;
/** The largest step within a smooth bar, and within one that is drawn in bands. */
const STEPS = [22, 45];
/** How far apart a bar's most different colours are at least. */
const LEAST_SWEEP = 130;

/**
 * The strips near the picture's edges that look like a colour bar, longest first: even across, changing smoothly
 * through very different colours along, and with a straight edge on both sides.
 */
export function findColourBars(picture: Pixels): ColourBar[] {
  const { width, height } = picture;
  const bars = [true, false].flatMap((isUpright) => {
    const view = viewOf(picture, isUpright);
    return findStrips(view).map((strip) => {
      const { start, end, first, last } = strip;
      const [length, thickness] = [end + 1 - start, last + 1 - first];
      const box = isUpright
        ? { left: first, top: height - 1 - end, width: thickness, height: length }
        : { left: start, top: first, width: length, height: thickness };
      return { box, colours: resampled(profileOf(view, strip)) };
    });
  });
  const share = ({ box }: ColourBar) => Math.max(box.width / width, box.height / height);
  return bars.sort((a, b) => share(b) - share(a));
}

function viewOf({ width, height, bytes, channels }: Pixels, isUpright: boolean): View {
  const [origin, alongStep, acrossStep] = isUpright ? [(height - 1) * width, -width, 1] : [0, 1, width];
  const at = (along: number, across: number) => channels * (origin + along * alongStep + across * acrossStep);
  const [green, blue] = channels === 1 ? [0, 0] : [1, 2];
  return {
    length: isUpright ? height : width,
    breadth: isUpright ? width : height,
    colour: (along, across) =>
      channels === 1 ? [bytes[at(along, across)], 0, 0] : colourAt(bytes, at(along, across)),
    brightness(along, across) {
      const red = at(along, across);
      return (77 * bytes[red] + 150 * bytes[red + green] + 29 * bytes[red + blue]) >> 8;
    },
  };
}

function findStrips(view: View): Strip[] {
  const { length, breadth, brightness } = view;
  const strips: Strip[] = [];
  const seen = new Set<string>();
  for (const probe of PROBES) {
    const along = Math.floor(probe * length);
    for (let first = 0, last = 0; first < breadth; first = ++last) {
      while (last + 1 < breadth && Math.abs(brightness(along, last + 1) - brightness(along, last)) < EDGE)
        last++;
      const thickness = last + 1 - first;
      if (thickness < THINNEST_PIXELS || thickness > THICKEST * breadth) continue;
      if (first > MARGIN * breadth && last < (1 - MARGIN) * breadth) continue;
      for (const mostStep of STEPS) {
        const strip = followed(view, { start: along, end: along, first, last }, mostStep);
        if (!strip || seen.has(Object.values(strip).join())) continue;
        seen.add(Object.values(strip).join());
        if (looksLikeBar(view, strip)) strips.push(strip);
      }
    }
  }
  return strips;
}

/** The strip as far as it stays even across and smooth along. Undefined if that is too short. */
function followed(view: View, seed: Strip, mostStep: number): Strip | undefined {
  const { brightness, colour, length } = view;
  const middle = (seed.first + seed.last) >> 1;
  // The outermost lines may be blends with the frame.
  const inset = Math.ceil((seed.last - seed.first - 2) / 4);
  const isEven = (along: number) =>
    Math.abs(brightness(along, seed.first + inset) - brightness(along, middle)) <= RIPPLE &&
    Math.abs(brightness(along, seed.last - inset) - brightness(along, middle)) <= RIPPLE;
  const reach = (step: number) => {
    let along = seed.start;
    for (let next = along + step; next >= 0 && next < length; along = next, next += step) {
      // Two lines back, since the step to a frame may be blurred.
      const before = brightness(along === seed.start ? along : along - step, middle);
      if (!isEven(next) || Math.abs(brightness(next, middle) - before) > mostStep) break;
    }
    return along;
  };
  let [start, end] = [reach(-1), reach(1)];
  if (end - start < SHORTEST * length) return undefined;
  // Most strips are flat parts of the scene, which this finds before any colour is looked at.
  const levels = Array.from({ length: 9 }, (_, i) =>
    brightness(start + Math.floor(((end - start) * i) / 8), middle),
  );
  if (Math.max(...levels) - Math.min(...levels) < LEAST_SWEEP * 0.75) return undefined;
  // Where an end has the colour of the scene, the strip runs on into that. It ends where its sides do.
  const hasSide = (along: number) => sideEdges(view, seed, along).some((edge) => edge > EDGE);
  while (start < end && !hasSide(start)) start++;
  while (start < end && !hasSide(end)) end--;
  const jumps = (along: number, inner: number) =>
    distanceBetween(colour(along, middle), colour(inner, middle)) > EDGE;
  if (end - start > 4 && jumps(start, start + 1)) start++;
  if (end - start > 4 && jumps(end, end - 1)) end--;
  return end - start >= Math.max(SHORTEST * length, 5 * (seed.last - seed.first))
    ? { ...seed, start, end }
    : undefined;
}

/** How much the colour changes at each side of a strip. The picture's own edge counts as the greatest change. */
function sideEdges({ colour, breadth }: View, { first, last }: Strip, along: number): number[] {
  const own = colour(along, (first + last) >> 1);
  const change = (across: number) =>
    distanceBetween(colour(along, Math.min(Math.max(across, 0), breadth - 1)), own);
  return [
    first < 2 ? Number.NaN : Math.max(change(first - 1), change(first - 2)),
    last > breadth - 3 ? Number.NaN : Math.max(change(last + 1), change(last + 2)),
  ];
}

function looksLikeBar(view: View, strip: Strip): boolean {
  const profile = profileOf(view, strip);
  const edges = profile.map((_, i) => sideEdges(view, strip, strip.start + i));
  const hasEdge = (side: number) =>
    edges.filter((pair) => !(pair[side] < CLEAR_EDGE)).length > edges.length / 2;
  if (!hasEdge(0) || !hasEdge(1)) return false;
  const stops = resampled(profile).filter((_, level) => level % 15 === 0);
  const sweep = Math.max(...stops.flatMap((a) => stops.map((b) => distanceBetween(a, b))));
  // A bar never comes back to a colour that it has left, as the things in a scene do.
  const returns = stops.some((a, i) =>
    stops.some(
      (b, j) => distanceBetween(a, b) < 8 && stops.slice(i, j).some((c) => distanceBetween(a, c) > 25),
    ),
  );
  const changes = stops.slice(1).filter((colour, i) => distanceBetween(colour, stops[i]) > 2).length;
  return sweep >= LEAST_SWEEP && !returns && changes > stops.length / 2;
}

/** The colour at each place along a strip, as the mean over its middle third. */
function profileOf({ colour }: View, { start, end, first, last }: Strip): Colour[] {
  const inset = Math.floor((last + 1 - first) / 3);
  const count = last + 1 - first - 2 * inset;
  return Array.from({ length: end + 1 - start }, (_, i) => {
    const mean: [number, number, number] = [0, 0, 0];
    for (let across = first + inset; across <= last - inset; across++) {
      for (const [channel, value] of colour(start + i, across).entries()) mean[channel] += value / count;
    }
    return mean;
  });
}

function resampled(profile: readonly Colour[]): Colour[] {
  return Array.from({ length: 256 }, (_, level) => {
    const place = (level / 255) * (profile.length - 1);
    const [from, to] = [profile[Math.floor(place)], profile[Math.ceil(place)]];
    const mix = (channel: number) => from[channel] + (place % 1) * (to[channel] - from[channel]);
    return [mix(0), mix(1), mix(2)];
  });
}
