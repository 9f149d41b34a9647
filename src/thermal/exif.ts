import { once } from "../core/once.js";
import { APP, type JpegLayout, payloadsOf } from "../io/codecs/jpeg-segments.js";
import { fieldsOf, hasMagic } from "../io/fields.js";
import type { Position, Provenance } from "./recording.js";

const loadExifReader = once(() => import("exifreader"));

const EXIF = "Exif\0\0";
const ORIENTATION = 274;
const TAGS = ["Make", "Model", "DateTimeOriginal", "SubSecTimeOriginal", "OffsetTimeOriginal"];

export async function jpegProvenance(layout: JpegLayout): Promise<Provenance> {
  const exif = jpegExif(layout);
  return exif ? { ...(await exifProvenance(exif)), orientation: exifOrientation(exif) } : {};
}

export function jpegExif(layout: JpegLayout): Uint8Array | undefined {
  return payloadsOf(layout, APP + 1, EXIF)[0]?.subarray(EXIF.length);
}

/** A small number from EXIF's first directory. The library takes longer for it than a whole FLIR frame does. */
export function peekExif(tiff: Uint8Array | undefined, tag: number): number | undefined {
  if (!tiff || tiff.length < 8) return undefined;
  const fields = fieldsOf(tiff, hasMagic(tiff, "II"));
  const start = fields.u32(4) + 2;
  for (let at = start; at + 12 <= tiff.length && at < start + 12 * fields.u16(start - 2); at += 12) {
    if (fields.u16(at) === tag) return fields.u16(at + 8);
  }
  return undefined;
}

export function exifOrientation(tiff: Uint8Array | undefined): number | undefined {
  return checkedOrientation(peekExif(tiff, ORIENTATION));
}

export function checkedOrientation(code: unknown): number | undefined {
  return typeof code === "number" && code >= 2 && code <= 8 ? code : undefined;
}

/** Reads EXIF, which is laid out as a TIFF file. Damaged EXIF counts as none: the pixels do not depend on it. */
export async function exifProvenance(tiff: Uint8Array): Promise<Provenance> {
  const { loadView } = (await loadExifReader()).default;
  try {
    const view = new DataView(tiff.buffer, tiff.byteOffset, tiff.length);
    const includeTags = { exif: [...TAGS, "FocalLength"], gps: true as const };
    const { exif = {}, gps } = loadView(view, { expanded: true, includeTags });
    const [length, divisor] = (exif.FocalLength?.value ?? []) as number[];
    const [make, model, taken, fraction, zone] = TAGS.map((tag) => textOf(exif[tag as keyof typeof exif]));
    const brand = make.split(" ")[0];
    return {
      camera:
        (model.toLowerCase().startsWith(brand.toLowerCase()) ? model : `${brand} ${model}`).trim() ||
        undefined,
      focalLength: length > 0 && divisor > 0 ? length / divisor : undefined,
      time: isoTime(taken, fraction, zone),
      gps: checkedPosition(gps?.Latitude, gps?.Longitude, gps?.Altitude),
    };
  } catch {
    return {};
  }
}

function textOf(tag: unknown): string {
  const { value } = (tag ?? {}) as { value?: unknown };
  return Array.isArray(value) && typeof value[0] === "string" ? value[0].replace(/^\W+$/, "").trim() : "";
}

/** From year, month, day, hour, minute and second with or without marks between them. */
export function isoTime(text: string, fraction = "", zone = ""): string | undefined {
  const time = text.replace(/^(\d{4})\D?(\d\d)\D?(\d\d)\D?(\d\d)\D?(\d\d)\D?(\d\d).*/s, "$1-$2-$3T$4:$5:$6");
  if (!/^\d{4}-\d\d-\d\dT[\d:]{8}$/.test(time) || Number.isNaN(Date.parse(time))) return undefined;
  return time + (/^\d+$/.test(fraction) ? `.${fraction}` : "") + (/^[-+]\d\d:\d\d$/.test(zone) ? zone : "");
}

/** A camera without a fix writes zeros. */
export function checkedPosition(latitude = 0, longitude = 0, altitude?: number): Position | undefined {
  if (!(Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180) || (latitude === 0 && longitude === 0))
    return undefined;
  return { latitude, longitude, ...(Number.isFinite(altitude) && { altitude }) };
}
