import { type PaletteName, palettes } from "../palettes.js";

/** Rec. 601 brightness from 0 to 255, which is what JPEG keeps at full resolution. */
export function luma(red: number, green: number, blue: number): number {
  return (299 * red + 587 * green + 114 * blue) / 1000;
}

/** JPEG blurs hue and keeps brightness, so an error of hue counts for less. */
const CHROMA_WEIGHT = 0.45;

const curves = new Map<PaletteName, Float32Array>();

/** A palette's colours as brightness and two weighted colour differences. */
function curveOf(name: PaletteName): Float32Array {
  const known = curves.get(name);
  if (known) return known;
  const colours = palettes[name];
  const curve = new Float32Array(768);
  for (let at = 0; at < 768; at += 3) {
    curve[at] = luma(colours[at], colours[at + 1], colours[at + 2]);
    curve[at + 1] = CHROMA_WEIGHT * (colours[at] - curve[at]);
    curve[at + 2] = CHROMA_WEIGHT * (colours[at + 2] - curve[at]);
  }
  curves.set(name, curve);
  return curve;
}

/** The level of a palette that is nearest to a colour, and how far off it is, in grey levels. */
export function nearestColour(name: PaletteName, red: number, green: number, blue: number) {
  const curve = curveOf(name);
  const brightness = luma(red, green, blue);
  const redness = CHROMA_WEIGHT * (red - brightness);
  const blueness = CHROMA_WEIGHT * (blue - brightness);
  let least = Infinity;
  let nearest = 0;
  for (let at = 0; at < 768; at += 3) {
    const y = curve[at] - brightness;
    const v = curve[at + 1] - redness;
    const u = curve[at + 2] - blueness;
    const squared = y * y + v * v + u * u;
    if (squared < least) {
      least = squared;
      nearest = at;
    }
  }
  return { level: nearest / 3, distance: Math.sqrt(least) };
}
