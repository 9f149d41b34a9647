import type { Contents } from "./format.js";
import type { ReadOptions } from "./read-options.js";
import type { Basis } from "./recording.js";
import { type Conversion, scaledConversion, TO_CELSIUS, toCelsius, toLevels } from "./units.js";

/** What a file says of its numbers: how they become °C, or that they are no temperatures. */
export type StatedUnit = (Conversion & { readonly basis?: Basis }) | "relative";

/** Frames of plain numbers, from a format that was not made for temperatures. */
export interface NumberGrid {
  readonly width: number;
  readonly height: number;
  readonly frames: number;
  /** False for integers, which rarely are degrees. */
  readonly decimals: boolean;
  readonly stated?: StatedUnit;
  readonly warnings?: readonly string[];
  numbers(index: number): ArrayLike<number> | Promise<ArrayLike<number>>;
}

interface Meaning {
  readonly conversion?: Conversion;
  readonly basis?: Basis;
  readonly warnings?: string[];
}

const UNSCALED =
  "The file does not say how its numbers become degrees, so they are relative. " +
  "Give --scale, --offset or --unit; centikelvin, for one, is --scale 0.01 --unit kelvin.";

const LIKE_KELVIN = "Most values are above 200, yet are taken as °C. If they are kelvin, give --unit kelvin.";
const UNLIKELY =
  "With the given unit and scale, most of it is far outside what thermal cameras measure. Check that they suit this file.";

/** In °C. The widest ranges of thermal cameras lie within these. */
const [COLDEST_SCENE, HOTTEST_SCENE] = [-100, 3000];
const SAMPLES = 1000;

/** Decides what the numbers mean: the file's word comes first, then the user's. A scale is never guessed. */
export async function numberContents(grid: NumberGrid, options: ReadOptions): Promise<Contents> {
  const { width, height, frames } = grid;
  const first = await grid.numbers(0);
  const { conversion, basis, warnings = [] } = meaningOf(grid, first, options);
  return {
    width,
    height,
    frames,
    basis,
    warnings: [...(grid.warnings ?? []), ...warnings],
    async read(index) {
      const numbers = index === 0 ? first : await grid.numbers(index);
      return { values: conversion ? toCelsius(numbers, conversion) : toLevels(numbers) };
    },
  };
}

function meaningOf(
  { stated, decimals }: NumberGrid,
  first: ArrayLike<number>,
  options: ReadOptions,
): Meaning {
  const { unit, scale, offset } = options;
  const userStates = unit !== undefined || scale !== undefined || offset !== undefined;
  if (stated) {
    const warnings = userStates ? ["The file states its own unit, so the given one is not applied."] : [];
    return stated === "relative"
      ? { warnings }
      : { conversion: stated, basis: stated.basis ?? "stated", warnings };
  }
  if (unit === "relative") return {};
  const sample = sortedSample(first);
  const median = sample[sample.length >> 1];
  if (userStates) {
    const conversion = scaledConversion(scale ?? 1, offset ?? 0, unit ?? "celsius");
    const celsius = median * conversion.scale + conversion.offset;
    const warnings = celsius < COLDEST_SCENE || celsius > HOTTEST_SCENE ? [UNLIKELY] : [];
    return { conversion, basis: "stated", warnings };
  }
  // Counts that were saved as floats stay whole, unless they were averaged or stitched.
  const areCounts = median > (sample.every(Number.isInteger) ? 1000 : HOTTEST_SCENE);
  if (!decimals || areCounts) return { warnings: [UNSCALED] };
  return { conversion: TO_CELSIUS.celsius, basis: "assumed", warnings: median > 200 ? [LIKE_KELVIN] : [] };
}

/** Evenly spread numbers, without those that stand for no data, as around a mosaic: NaN, 0, −9999 or ±3e38. */
function sortedSample(numbers: ArrayLike<number>): Float64Array {
  const count = Math.min(SAMPLES, numbers.length);
  return Float64Array.from({ length: count }, (_, i) => numbers[Math.floor((i * numbers.length) / count)])
    .filter((value) => value !== 0 && value > -9999 && value < 1e30)
    .sort();
}
