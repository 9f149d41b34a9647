// What GDAL, ImageJ, FLIR and `convert` write into a TIFF about its numbers.
import type { TiffPage } from "../../io/codecs/tiff/pages.js";
import { unsupported } from "../../io/faults.js";
import { kelvinTimes, type NumberNotes, readUnitNote, type StatedUnit, TO_CELSIUS } from "../units.js";

const [DESCRIPTION, XMP, GDAL_METADATA] = [270, 700, 42_112];
const UNITS: readonly (readonly [RegExp, StatedUnit])[] = [
  [/^(c|cel|celsius|centigrade|℃)$/, TO_CELSIUS.celsius],
  [/^(f|fahrenheit|℉)$/, TO_CELSIUS.fahrenheit],
  [/^(k|kelvins?)$/, TO_CELSIUS.kelvin],
  [/^(ck|centikelvins?)$/, kelvinTimes(0.01)],
  [/^(mk|millikelvins?)$/, kelvinTimes(0.001)],
];
/** ImageJ's calibration functions that are a straight line, and none. */
const LINEAR_FUNCTIONS = ["0", "20"];

export interface TiffNotes extends NumberNotes {
  /** ImageJ stores signed integers as unsigned ones, which this turns back. */
  readonly shift?: number;
}

export function descriptionOf(page: TiffPage): string {
  return textOf(page, DESCRIPTION);
}

/** The names of the bands, with an empty one for each band that has none. */
export function bandNames(page: TiffPage): string[] {
  const items = gdalItems(page);
  return Array.from({ length: page.bands }, (_, band) => items.get(`${band} description`) ?? "");
}

export function readNotes(page: TiffPage, band: number): TiffNotes {
  const description = descriptionOf(page);
  const imageJ = (key: string) =>
    description.startsWith("ImageJ=")
      ? new RegExp(`^${key}=([^\n\0]*)`, "m").exec(description)?.[1]
      : undefined;
  if (!LINEAR_FUNCTIONS.includes(imageJ("cf") ?? "0"))
    throw unsupported(
      "ImageJ has calibrated this image with a curve",
      "Convert it to 32 bits there, and save it again.",
    );
  const items = gdalItems(page);
  const scale = Number(items.get(`${band} scale`) ?? imageJ("c1") ?? 1);
  const offset = Number(items.get(`${band} offset`) ?? imageJ("c0") ?? 0);
  const unit = items.get(`${band} unittype`) ?? items.get(`${band} units`) ?? imageJ("vunit") ?? "";
  const symbol = unit.toLowerCase().replace(/^(deg(rees?|\.)?|°|º|\\u00b0)[ _]?| *\(.*/g, "");
  const stated =
    linearGain(page) ?? UNITS.find(([pattern]) => pattern.test(symbol))?.[1] ?? readUnitNote(description);
  if (scale === 1 && offset === -32_768 && imageJ("cf")) return { stated, shift: offset };
  const isCalibrated = Number.isFinite(scale + offset) && scale !== 0 && (scale !== 1 || offset !== 0);
  return { stated, ...(isCalibrated && { calibration: { scale, offset } }) };
}

/** GDAL's notes on each band, by the band's number and the note's name in lower case: "0 scale". */
function gdalItems(page: TiffPage): Map<string, string> {
  const items = textOf(page, GDAL_METADATA).matchAll(/<Item name="(\w+)" sample="(\d+)"[^<>]*>([^<]*)</g);
  return new Map(
    Array.from(items, ([, name, band, value]) => [`${band} ${name.toLowerCase()}`, value.trim()]),
  );
}

function linearGain(page: TiffPage): StatedUnit | undefined {
  // A float file may have been converted from T-linear integers with their XMP left on.
  const xmp = page.type === "unsigned" ? textOf(page, XMP) : "";
  const gain = Number(/TlinearGain(?:>|=["'])\s*([\d.]+)/i.exec(xmp)?.[1]);
  return gain > 0 ? { ...kelvinTimes(gain), basis: "measured" } : undefined;
}

function textOf(page: TiffPage, tag: number): string {
  const value = page.field(tag) ?? "";
  return ArrayBuffer.isView(value) ? new TextDecoder().decode(value) : String(value);
}
