import { openThermalFile } from "../../batch/inputs/open-input.js";
import { InputError } from "../../core/input-error.js";
import { counted } from "../../core/wording.js";
import { type Frame, summarizeFrame } from "../../thermal/frame.js";
import type { Basis, Position, Recording } from "../../thermal/recording.js";
import { SETTING_NAMES, SETTING_RULES, type Settings } from "../../thermal/settings.js";
import { readOptionsFrom } from "../frame-options.js";
import { formatColumns, warn } from "../terminal.js";
import type { InfoFlags, Pixel } from "./command.js";

type Facts = ReturnType<typeof gatherFacts>;

const BASIS_WORDS: Readonly<Record<Basis, string>> = {
  measured: "°C, from the camera's data",
  stated: "°C, from numbers in a stated unit",
  estimated: "°C, estimated from a picture's colours",
};

export async function runInfo(file: string, flags: InfoFlags): Promise<void> {
  const hasLog = (flags.metadata ?? flags.namePattern) !== undefined;
  const [input] = hasLog ? await (await import("../find-inputs.js")).loadInputs([file], flags) : [];
  const options = { ...readOptionsFrom(flags), ...input?.read };
  const recording = await openThermalFile(file, options);
  const facts = gatherFacts(file, recording, await recording.frame(flags.frame), flags);
  console.log(flags.json ? JSON.stringify(facts, null, 2) : describe(facts, options));
  for (const warning of recording.warnings) warn(`Warning: ${warning}`);
}

function gatherFacts(file: string, recording: Recording, frame: Frame, flags: InfoFlags) {
  const { format, camera, width, height, frames, unit, basis, picture, palette, gps, settings, warnings } =
    recording;
  const { min, max, mean, ...counts } = summarizeFrame(frame);
  return {
    file,
    format,
    camera: camera ?? null,
    width,
    height,
    frames,
    unit,
    basis: basis ?? null,
    picture,
    palette: palette ?? null,
    gps: gps ?? null,
    transform: recording.georeference?.transform ?? null,
    photo: recording.photo !== undefined,
    settings,
    frame: flags.frame ?? 0,
    time: frame.time ?? null,
    seconds: frame.seconds ?? null,
    min: rounded(min),
    max: rounded(max),
    mean: rounded(mean),
    ...counts,
    pixels: (flags.pixel ?? []).map((pixel) => ({ ...pixel, value: rounded(valueAt(frame, pixel, file)) })),
    warnings,
  };
}

/** To the digits that float32 has. */
function rounded(value: number | null): number | null {
  return value === null || Number.isNaN(value) ? null : Number(value.toPrecision(8));
}

function valueAt({ width, height, values }: Frame, { x, y }: Pixel, file: string): number {
  if (x < width && y < height) return values[y * width + x];
  throw new InputError("no-such-pixel", {
    at: { file },
    problem: `pixel ${x},${y} lies outside the thermal grid of ${width} × ${height}`,
    remedy: `Give a column from 0 to ${width - 1}, then a row from 0 to ${height - 1}.`,
  });
}

function describe(facts: Facts, overrides: Settings): string {
  const { format, width, height, frames, basis, picture, settings, clippedPixels, missingPixels } = facts;
  const shown = (value: number | null) =>
    value === null ? "no value" : basis ? `${value.toFixed(2)} °C` : String(Number(value.toPrecision(5)));
  const levels = picture
    ? "relative levels of a picture, not degrees (see --range)"
    : "relative, not degrees";
  const rows = [
    ["File", facts.file],
    ["Format", format],
    ["Camera", facts.camera],
    ["Size", `${width} × ${height} pixels, ${counted(frames, "frame")}`],
    ["Palette", facts.palette],
    ["Position", facts.gps && describePosition(facts.gps)],
    ["On a map", facts.transform && `top left corner at ${facts.transform[0]}, ${facts.transform[3]}`],
    ["Photo", facts.photo && "inside (see convert --to photo)"],
    ["Values", basis ? BASIS_WORDS[basis] : levels],
    ...SETTING_NAMES.filter((name) => name in settings).map((name) => {
      const { label, suffix } = SETTING_RULES[name];
      return [
        `  ${label}`,
        `${settings[name]}${suffix}${overrides[name] === undefined ? "" : " (overridden)"}`,
      ];
    }),
    ["Frame", frames > 1 && String(facts.frame)],
    ["Time", facts.time ?? (facts.seconds !== null && `${facts.seconds} s`)],
    ["Minimum", shown(facts.min)],
    ["Maximum", shown(facts.max)],
    ["Mean", shown(facts.mean)],
    ["Clipped", clippedPixels > 0 && `${counted(clippedPixels, "pixel")} held at the camera's limits`],
    ["Missing", missingPixels > 0 && `${counted(missingPixels, "pixel")} without a value, left out`],
    ...facts.pixels.map(({ x, y, value }) => [`Pixel ${x},${y}`, shown(value)]),
  ];
  return formatColumns(
    rows.filter(([, text]) => text).map((row) => row.map(String)),
    2,
  );
}

function describePosition({ latitude, longitude, altitude }: Position): string {
  const place = `${latitude.toFixed(6)}, ${longitude.toFixed(6)}`;
  return altitude === undefined ? place : `${place}, ${altitude.toFixed(0)} m above the sea`;
}
