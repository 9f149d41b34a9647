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

/** Decides what the numbers mean: the file's word comes first, then the user's. A scale is never guessed. */
export async function numberContents(grid: NumberGrid, options: ReadOptions): Promise<Contents> {
  const { width, height, frames } = grid;
  const first = await grid.numbers(0);
  const { conversion, ...meaning } = meaningOf(grid, first, options);
  return {
    width,
    height,
    frames,
    ...meaning,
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
  if (userStates) {
    return { conversion: scaledConversion(scale ?? 1, offset ?? 0, unit ?? "celsius"), basis: "stated" };
  }
  if (!decimals) return { warnings: [UNSCALED] };
  const { lowest, whole } = survey(first);
  // Counts that were merely saved as floats.
  if (whole && lowest > 1000) return { warnings: [UNSCALED] };
  const doubt = "Every value is above 200, yet is taken as °C. If they are kelvin, give --unit kelvin.";
  return { conversion: TO_CELSIUS.celsius, basis: "assumed", warnings: lowest > 200 ? [doubt] : [] };
}

/** Stops at the first value that is ordinary for °C, since that settles both questions. */
function survey(numbers: ArrayLike<number>): { lowest: number; whole: boolean } {
  let lowest = Infinity;
  let whole = true;
  for (let i = 0; i < numbers.length && lowest > 200; i++) {
    if (Number.isNaN(numbers[i])) continue;
    lowest = Math.min(lowest, numbers[i]);
    whole &&= Number.isInteger(numbers[i]);
  }
  return { lowest: lowest === Infinity ? 0 : lowest, whole };
}
