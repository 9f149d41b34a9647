/** The least and the greatest value that a scene has. */
type Range = readonly [least: number, most: number];

/** The largest numbers of 12 to 16 bits, at which a sensor saturates. */
const CEILINGS = [4095, 16_383, 32_767, 65_535];
/** What programs write for "no data", often without saying so. */
const NINES = [999, 999.9, 999.99, 9999, 9999.9, 9999.99, 99_999, 999_999].flatMap((nines) => [
  nines,
  -nines,
]);
const FILLERS = [0, -99, -99.9, -99.99, -10_000, -32_767, -32_768, ...NINES];
const MARKERS = [...CEILINGS, ...FILLERS].map(Math.fround);
/** The ends of the 32-bit types, and all beyond, are never readings. */
const HUGE = 2 ** 31 - 128;

/** Of the scene's spread. Noise and blur leave no such gap beside a real reading. */
const LEAST_GAP = 0.1;
/** Zero is a likely reading, so it takes a wider gap, and a scene large enough to show one. */
const [LEAST_GAP_AT_ZERO, LEAST_PIXELS_FOR_ZERO] = [0.5, 256];

/**
 * Sets to NaN the values that stand for "no data" or "saturated": a declared one, and the customary ones where they lie apart from
 * the scene. A 9999 among counts from 9000 to 11000 is a reading. Returns the scene's range, which a later call
 * for another part of the same map may be given as `known`.
 */
export function leaveOutMarkers(values: Float32Array, noData?: number, known?: Range): Range | undefined {
  const { least, most, suspects } = survey(values, Math.fround(noData ?? Number.NaN), known);
  const spread = most - least;
  const isMarker = (value: number) => {
    const gap = Math.max(least - value, value - most);
    if (value === 0)
      return (
        spread > 0 && gap > LEAST_GAP_AT_ZERO * spread && (!!known || values.length >= LEAST_PIXELS_FOR_ZERO)
      );
    if (!CEILINGS.includes(value) || !(value > most)) return gap > LEAST_GAP * spread;
    // An image that was stretched to fill its bits runs from near 0 up to the ceiling, and is not saturated.
    if (Math.abs(least) < 0.02 * value && most > 0.25 * value) return false;
    // Where a sensor saturates, the scene may rise right up to the ceiling, but then pixels pile up on it.
    return gap > LEAST_GAP * spread || values.indexOf(value) !== values.lastIndexOf(value);
  };
  for (const marker of [...suspects].filter(isMarker)) {
    for (let i = 0; i < values.length; i++) if (values[i] === marker) values[i] = Number.NaN;
  }
  return spread >= 0 ? [least, most] : undefined;
}

/** One pass, since maps are large. It leaves out what is surely no reading, and finds the range of what surely is. */
function survey(values: Float32Array, noData: number, known: Range = [Infinity, -Infinity]) {
  let least = known[0];
  let most = known[1];
  const suspects = new Set<number>();
  for (let i = 0, suspect = Number.NaN; i < values.length; i++) {
    const value = values[i];
    if (value >= least && value <= most && value !== noData) continue;
    if (value === noData || Math.abs(value) >= HUGE) values[i] = Number.NaN;
    else if (value === suspect || Number.isNaN(value)) continue;
    else if (MARKERS.includes(value)) {
      suspect = value;
      suspects.add(value);
    } else {
      least = Math.min(least, value);
      most = Math.max(most, value);
    }
  }
  return { least, most, suspects };
}
