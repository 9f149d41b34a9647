import { InputError } from "../core/input-error.js";
import { once } from "../core/once.js";
import { type ByteSource, type ThermalInput, toByteSource } from "../io/byte-source.js";
import { checkByteCount, locateFault } from "../io/faults.js";
import type { Contents, Format, ThermalFile } from "./format.js";
import { FORMATS, HEAD_BYTES } from "./formats/index.js";
import type { Frame } from "./frame.js";
import { checkReadOptions, type ReadOptions } from "./read-options.js";
import type { Recording } from "./recording.js";
import {
  implausibleSettings,
  pickSettings,
  roundSettings,
  SETTING_NAMES,
  SETTING_RULES,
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
  return { size: source.size, read, whole: once(() => read(0, source.size)) };
}

function toRecording(format: Format, contents: Contents, options: OpenOptions): Recording {
  const { read, adjustable, frames = 1, picture = false, settings = {}, warnings = [], ...facts } = contents;
  const { width, height, basis } = facts;
  const unit = basis ? "celsius" : "relative";
  const stored = roundSettings(settings);
  // A folder may hold photos beside its thermal files. They give no degrees that overrides could leave wrong.
  const overrides = basis ? pickSettings(options) : {};
  if (!adjustable) refuseSettings(overrides);
  const doubts = basis ? implausibleSettings(stored, overrides) : [];
  if (options.range && !picture)
    doubts.push("This is no picture, so the range of a colour bar is not applied.");

  async function frame(index = 0, others: Settings = {}): Promise<Frame> {
    try {
      checkFrameIndex(index, frames);
      checkReadOptions(others);
      if (!adjustable) refuseSettings(others);
      const data = await read(index, { ...overrides, ...pickSettings(others) });
      const time = data.time ?? (index === 0 ? facts.time : undefined);
      return { width, height, unit, ...data, ...(picture && { picture }), ...(time && { time }) };
    } catch (error) {
      throw locateFault(error, format.description, {
        file: options.name,
        ...(frames > 1 && { frame: index }),
      });
    }
  }

  return {
    format: format.name,
    ...facts,
    frames,
    unit,
    picture,
    settings: { ...stored, ...overrides },
    warnings: [...warnings, ...doubts],
    frame,
  };
}

function checkFrameIndex(index: number, frames: number): void {
  if (Number.isInteger(index) && index >= 0 && index < frames) return;
  throw new InputError("no-such-frame", {
    problem: `there is no frame ${index}`,
    remedy: frames === 1 ? "The file has only frame 0." : `Choose a frame from 0 to ${frames - 1}.`,
  });
}

function refuseSettings(settings: Settings): void {
  const name = SETTING_NAMES.find((candidate) => settings[candidate] !== undefined);
  if (!name) return;
  throw new InputError("settings-not-applicable", {
    problem: `its values are final, so no other ${SETTING_RULES[name].label} can be applied to them`,
    remedy: "Leave the setting out, or change it in the camera's software and export again.",
  });
}
