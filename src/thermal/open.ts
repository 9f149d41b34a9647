import { InputError } from "../core/input-error.js";
import { once } from "../core/once.js";
import { type ByteSource, type ThermalInput, toByteSource } from "../io/byte-source.js";
import { jpegLayout } from "../io/codecs/jpeg-segments.js";
import { checkByteCount, locateFault } from "../io/faults.js";
import type { Box } from "../io/raster.js";
import type { Contents, Format, FrameData, ThermalFile } from "./format.js";
import { FORMATS, HEAD_BYTES } from "./formats/index.js";
import type { Frame } from "./frame.js";
import { checkReadOptions, notApplicable, type ReadOptions } from "./read-options.js";
import type { Recording } from "./recording.js";
import {
  implausibleSettings,
  pickSettings,
  roundSettings,
  SETTING_NAMES,
  type Settings,
} from "./settings.js";
import { unknownFile } from "./unknown-file.js";

export interface OpenOptions extends ReadOptions {
  /** The file's name, for messages. The content alone decides the format. */
  readonly name?: string;
}

/** Opens a thermal image, a video, a matrix of temperatures or a picture. */
export async function openThermal(input: ThermalInput, options: OpenOptions = {}): Promise<Recording> {
  checkReadOptions(options);
  const file = toThermalFile(toByteSource(input));
  const head = await file.read(0, HEAD_BYTES);
  for (const format of FORMATS.filter(({ recognises }) => recognises(head))) {
    try {
      const contents = await format.open(file, options);
      if (contents) return toRecording(format, contents, options);
    } catch (error) {
      throw locateFault(error, format.description, { file: options.name });
    }
  }
  throw unknownFile(head, options.name);
}

/** The first, or only, frame of a file. */
export async function readFrame(input: ThermalInput, options: OpenOptions = {}): Promise<Frame> {
  return (await openThermal(input, options)).frame();
}

function toThermalFile(source: ByteSource): ThermalFile {
  const read = async (offset: number, length: number) => {
    const available = Math.min(length, source.size - offset);
    checkByteCount(available);
    return available > 0 ? source.read(offset, available) : new Uint8Array();
  };
  const whole = once(() => read(0, source.size));
  return { size: source.size, read, whole, jpeg: once(() => whole().then(jpegLayout)) };
}

export function toRecording(
  format: Pick<Format, "name" | "description">,
  contents: Contents,
  options: OpenOptions,
): Recording {
  const { read, readPart, photo, applied, frames = 1, picture = false, warnings = [], ...facts } = contents;
  const { width, height, basis, orientation, settings = {} } = facts;
  const unit = basis ? "celsius" : "relative";
  refuseUnapplied(options, contents);
  const [stored, overrides] = [roundSettings(settings), pickSettings(options)];

  async function located<T>(index: number, work: () => Promise<T>): Promise<T> {
    return work().catch((error) => {
      throw locateFault(error, format.description, {
        file: options.name,
        ...(frames > 1 && { frame: index }),
      });
    });
  }

  function toFrame(index: number, data: FrameData): Frame {
    const time = data.time ?? (index === 0 ? facts.time : undefined);
    return { width, height, unit, ...data, ...(picture && { picture }), ...(time && { time }) };
  }

  return {
    format: format.name,
    ...facts,
    frames,
    unit,
    picture,
    settings: { ...stored, ...overrides },
    warnings: [...warnings, ...(basis ? implausibleSettings(stored, overrides) : [])],
    frame: (index = 0, others: Settings = {}) =>
      located(index, async () => {
        checkFrameIndex(index, frames);
        checkReadOptions(others);
        refuseUnapplied(pickSettings(others), contents);
        const data = await read(index, { ...overrides, ...pickSettings(others) });
        return { ...toFrame(index, data), ...(orientation && { orientation }) };
      }),
    window: (box) =>
      located(0, async () => {
        checkBox(box, contents);
        const data = readPart ? await readPart(box) : crop(await read(0, overrides), width, box);
        return { ...toFrame(0, data), width: box.width, height: box.height };
      }),
    ...(photo && { photo: () => located(0, photo) }),
  };
}

/** Refuses an option that had no effect, since results would record it as if it had. */
function refuseUnapplied(options: ReadOptions, contents: Contents): void {
  const { basis, picture, adjustable, settings = {}, applied = [] } = contents;
  const isUnapplied = (name: keyof ReadOptions) => options[name] !== undefined && !applied.includes(name);
  const setting = SETTING_NAMES.find((name) => isUnapplied(name) && !(adjustable && name in settings));
  if (setting && adjustable) throw notApplicable(setting, "this camera's formula does not use it");
  if (setting) throw notApplicable(setting, basis ? "its temperatures are final" : "it holds no calibration");
  if (isUnapplied("band") && options.band !== 1) throw notApplicable("band", "only a TIFF has bands");
  const ofPictures = (["range", "palette"] as const).find(isUnapplied);
  if (ofPictures)
    throw notApplicable(ofPictures, picture ? "its colours give no degrees" : "this is no picture");
  // To name the unit that the file gives anyway is true, and lets one command read a mixed folder.
  const isTrue = options.unit === (basis ? "celsius" : "relative");
  const ofNumbers = (["scale", "offset", "unit"] as const).find(
    (name) => isUnapplied(name) && !(name === "unit" && isTrue),
  );
  if (!ofNumbers) return;
  if (picture) throw notApplicable(ofNumbers, "this is a picture, whose degrees come only from `range`");
  throw notApplicable(
    ofNumbers,
    basis ? "the camera gives its own degrees" : "no scale makes degrees of its values",
  );
}

function checkFrameIndex(index: number, frames: number): void {
  if (Number.isInteger(index) && index >= 0 && index < frames) return;
  throw new InputError("no-such-frame", {
    problem: `there is no frame ${index}`,
    remedy: frames === 1 ? "The file has only frame 0." : `Choose a frame from 0 to ${frames - 1}.`,
  });
}

function checkBox({ left, top, width, height }: Box, grid: Contents): void {
  const margins = [left, top, width - 1, height - 1, grid.width - left - width, grid.height - top - height];
  if (margins.every((margin) => Number.isInteger(margin) && margin >= 0)) return;
  throw new InputError("no-such-pixel", {
    problem: `a window of ${width} × ${height} pixels at ${left},${top} is no part of the grid`,
    remedy: `Give whole numbers within ${grid.width} × ${grid.height} pixels.`,
  });
}

function crop({ values: all, limits, time }: FrameData, stride: number, box: Box): FrameData {
  const values = new Float32Array(box.width * box.height);
  for (let y = 0, from = box.top * stride + box.left; y < box.height; y++, from += stride) {
    values.set(all.subarray(from, from + box.width), y * box.width);
  }
  const clipped = limits && values.filter((value) => limits.includes(value)).length;
  return { values, time, ...(clipped && { clipped, limits }) };
}
