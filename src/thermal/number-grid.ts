import type { Box } from "../io/raster.js";
import type { Contents } from "./format.js";
import { leaveOutMarkers } from "./markers.js";
import { notApplicable, type ReadOptions } from "./read-options.js";
import type { Basis } from "./recording.js";
import { ZERO_CELSIUS_IN_KELVIN } from "./settings.js";
import { type Conversion, convert, type NumberNotes, scaledConversion, TO_CELSIUS } from "./units.js";

/** Frames of plain numbers, from a format that was not made for temperatures. */
export interface NumberGrid extends NumberNotes {
  readonly width: number;
  readonly height: number;
  /** Default 1. */
  readonly frames?: number;
  /** False for integers, which rarely are degrees. */
  readonly decimals: boolean;
  readonly noData?: number;
  readonly warnings?: readonly string[];
  /** The first frame, or only a part of it if it is a large map. */
  readonly first: ArrayLike<number>;
  /** Any frame. Absent if `first` is all that there is. */
  readonly numbers?: (index: number) => ArrayLike<number> | Promise<ArrayLike<number>>;
  /** A part of the first frame, in an array that may be changed. */
  readonly part?: (box: Box) => Promise<ArrayLike<number>>;
}

interface Meaning {
  readonly conversion: Conversion;
  readonly basis?: Basis;
  readonly warnings?: string[];
}

const NO_UNIT =
  "The file names no unit, so its values are relative. For degrees, add `unit: celsius`, or fahrenheit or kelvin.";
const NO_SCALE =
  "The file does not say how its numbers become degrees, so they are relative. " +
  "Add `unit`, with `scale` and `offset` if need be; centikelvin, for one, is `scale: 0.01` `unit: kelvin`.";
const UNLIKELY =
  "With the given unit and scale, most of it is far outside what thermal cameras measure. Check that they suit this file.";

/** In °C. The widest ranges of thermal cameras lie within these. */
const [COLDEST_SCENE, HOTTEST_SCENE] = [-100, 3000];
const SAMPLES = 200;
const UNCHANGED = TO_CELSIUS.celsius;

/** Decides what the numbers mean. Only the file or the user can make degrees of them: a unit is never guessed. */
export function numberContents(grid: NumberGrid, options: ReadOptions): Contents {
  const { width, height, frames = 1, noData, first, numbers, part } = grid;
  const opening = new Float32Array(first);
  const scene = leaveOutMarkers(opening, noData);
  const { conversion, basis, warnings = [] } = meaningOf(grid, opening, options);

  function toData(values: Float32Array, range: typeof scene) {
    const isFinal =
      conversion.scale === 1 && conversion.offset === 0 && range && range[0] > -ZERO_CELSIUS_IN_KELVIN + 1;
    return { values: isFinal ? values : convert(values, conversion, basis !== undefined) };
  }

  async function read(index: number) {
    if (!numbers || (index === 0 && opening.length === width * height)) return toData(opening.slice(), scene);
    const values = new Float32Array(await numbers(index));
    return toData(values, leaveOutMarkers(values, noData));
  }

  async function readPart(stored: ArrayLike<number>) {
    const values = stored instanceof Float32Array ? stored : new Float32Array(stored);
    return toData(values, leaveOutMarkers(values, noData, scene));
  }

  return {
    ...{ width, height, frames, basis, read },
    ...(!basis && !grid.stated && { lacksUnit: true }),
    applied: ["unit", "scale", "offset"],
    warnings: [...(grid.warnings ?? []), ...warnings],
    readPart: part && ((box) => part(box).then(readPart)),
  };
}

function meaningOf(grid: NumberGrid, first: Float32Array, options: ReadOptions): Meaning {
  const { stated, calibration = UNCHANGED } = grid;
  const { unit, scale = calibration.scale, offset = calibration.offset } = options;
  const given = (["scale", "offset", "unit"] as const).find((name) => options[name] !== undefined);
  const asGiven =
    unit === "relative" ? { scale, offset } : scaledConversion(scale, offset, TO_CELSIUS[unit ?? "celsius"]);
  if (stated) {
    const conversion = scaledConversion(
      calibration.scale,
      calibration.offset,
      stated === "relative" ? UNCHANGED : stated,
    );
    const basis = stated === "relative" ? undefined : (stated.basis ?? "stated");
    // The user may repeat what the file says, or ask for the °C that it gives anyway.
    const isRepeated = given === "unit" && unit === (basis ? "celsius" : "relative");
    if (given && !isRepeated && !(basis && unit !== "relative" && isSame(asGiven, conversion)))
      throw notApplicable(
        given,
        basis ? "the file states its own unit" : "the file says that it holds no degrees",
      );
    return { conversion, basis };
  }
  if (calibration !== UNCHANGED && !isSame({ scale, offset }, calibration))
    throw notApplicable(given ?? "scale", "the file states its own scale and offset");
  if (unit === "relative") return { conversion: asGiven };
  if (!given) return { conversion: calibration, warnings: [grid.decimals ? NO_UNIT : NO_SCALE] };
  const typical = medianOf(first) * asGiven.scale + asGiven.offset;
  const warnings = typical < COLDEST_SCENE || typical > HOTTEST_SCENE ? [UNLIKELY] : [];
  return { conversion: asGiven, basis: "stated", warnings };
}

function isSame(a: Conversion, b: Conversion): boolean {
  return Math.abs(a.scale / b.scale - 1) < 1e-6 && Math.abs(a.offset - b.offset) < 1e-4;
}

/** Of evenly spread pixels that have a value. */
function medianOf(values: Float32Array): number {
  const sample = new Float32Array(SAMPLES)
    .map((_, i) => values[Math.floor((i * values.length) / SAMPLES)])
    .filter((value) => !Number.isNaN(value))
    .sort();
  return sample[sample.length >> 1];
}
