import { ASCII, BYTE, encodeTiff, RATIONAL, type TiffField, UNDEFINED } from "../../io/codecs/tiff/encode.js";
import type { Frame } from "../frame.js";
import type { Position, RecordingFacts } from "../recording.js";
import { unitNote } from "../units.js";

const [EXIF_DIRECTORY, GPS_DIRECTORY] = [34_665, 34_853];

/**
 * A frame as uncompressed float32. The file says what its numbers are, and keeps its place on a map and the EXIF
 * that photogrammetry programs read: camera, lens, time and position.
 */
export function encodeFrameTiff(frame: Frame, facts: Partial<RecordingFacts> = {}): Uint8Array {
  const { width, height, values, time } = frame;
  const { basis = frame.unit === "celsius" ? "stated" : undefined, georeference, gps, focalLength } = facts;
  const [make, ...model] = facts.camera?.split(" ") ?? [];
  const [, day, clock, fraction, zone] = /^(.{10})T(.{8})(?:\.(\d+))?([-+].{5})?/.exec(time ?? "") ?? [];
  const taken = day && `${day.replaceAll("-", ":")} ${clock}`;
  const exif: TiffField[] = [
    [36_864, UNDEFINED, [...new TextEncoder().encode("0232")]], // version
    [36_867, ASCII, taken],
    [36_881, ASCII, zone],
    [37_386, RATIONAL, focalLength ? rational(focalLength, 1000) : undefined],
    [37_521, ASCII, fraction],
  ];
  const image = {
    ...{ width, height, georeference, noData: georeference && Number.NaN },
    description: `${facts.lacksUnit ? "" : unitNote(basis)}\n${JSON.stringify({ time, ...facts.settings })}`,
    fields: [
      [271, ASCII, make],
      [272, ASCII, model.join(" ") || make],
      [306, ASCII, taken],
    ] as const,
    directories: {
      ...((taken || focalLength) && { [EXIF_DIRECTORY]: exif }),
      ...(gps && { [GPS_DIRECTORY]: gpsFields(gps) }),
    },
  };
  return encodeTiff(image, values);
}

function gpsFields({ latitude, longitude, altitude }: Position): TiffField[] {
  const position: TiffField[] = [
    [0, BYTE, [2, 3, 0, 0]], // version
    [1, ASCII, latitude < 0 ? "S" : "N"],
    [2, RATIONAL, sexagesimal(latitude)],
    [3, ASCII, longitude < 0 ? "W" : "E"],
    [4, RATIONAL, sexagesimal(longitude)],
  ];
  if (altitude === undefined) return position;
  return [...position, [5, BYTE, [Number(altitude < 0)]], [6, RATIONAL, rational(Math.abs(altitude), 1000)]];
}

/** Degrees, minutes and seconds, to a millionth of a second. */
function sexagesimal(degrees: number): number[] {
  const millionths = Math.round(3600e6 * Math.abs(degrees));
  return [Math.floor(millionths / 3600e6), 1, Math.floor(millionths / 60e6) % 60, 1, millionths % 60e6, 1e6];
}

function rational(value: number, denominator: number): number[] {
  return [Math.round(value * denominator), denominator];
}
