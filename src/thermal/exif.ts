import { once } from "../core/once.js";
import { APP, type JpegLayout, payloadsOf } from "../io/codecs/jpeg-segments.js";
import { hasMagic } from "../io/fields.js";
import type { Position, Provenance } from "./recording.js";

const loadExifReader = once(() => import("exifreader"));

const EXIF = "Exif\0\0";
const TAGS = ["Make", "Model", "DateTimeOriginal", "SubSecTimeOriginal", "OffsetTimeOriginal"];

export async function jpegProvenance(layout: JpegLayout): Promise<Provenance> {
  const [exif] = payloadsOf(layout, APP + 1, EXIF);
  return exif ? exifProvenance(exif.subarray(EXIF.length)) : {};
}

/** A quick look for the tag that points to GPS data, which spares most files the reading of their EXIF. */
export function mayHavePosition(layout: JpegLayout): boolean {
  const [exif = new Uint8Array()] = payloadsOf(layout, APP + 1, EXIF);
  for (let at = exif.indexOf(0x88); at >= 0; at = exif.indexOf(0x88, at + 1)) {
    if (hasMagic(exif, "\x25\x88\x04\0", at - 1) || hasMagic(exif, "\x88\x25\0\x04", at)) return true;
  }
  return false;
}

/** Reads EXIF, which is laid out as a TIFF file. Damaged EXIF counts as none: the pixels do not depend on it. */
export async function exifProvenance(tiff: Uint8Array): Promise<Provenance> {
  const { loadView } = await loadExifReader();
  try {
    const view = new DataView(tiff.buffer, tiff.byteOffset, tiff.length);
    const { exif = {}, gps } = loadView(view, { expanded: true, includeTags: { exif: TAGS, gps: true } });
    const [make, model, taken, fraction, zone] = TAGS.map((tag) => textOf(exif[tag as keyof typeof exif]));
    const brand = make.split(" ")[0];
    return {
      camera:
        (model.toLowerCase().startsWith(brand.toLowerCase()) ? model : `${brand} ${model}`).trim() ||
        undefined,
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

/** From year, month, day, hour, minute and second with any marks between them. */
export function isoTime(text: string, fraction = "", zone = ""): string | undefined {
  const time = text.replace(/^(\d{4})\D(\d\d)\D(\d\d)\D(\d\d)\D(\d\d)\D(\d\d).*/s, "$1-$2-$3T$4:$5:$6");
  if (!/^\d{4}-\d\d-\d\dT[\d:]{8}$/.test(time) || Number.isNaN(Date.parse(time))) return undefined;
  return time + (/^\d+$/.test(fraction) ? `.${fraction}` : "") + (/^[-+]\d\d:\d\d$/.test(zone) ? zone : "");
}

/** A camera without a fix writes zeros. */
export function checkedPosition(latitude = 0, longitude = 0, altitude?: number): Position | undefined {
  if (!(Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180) || (latitude === 0 && longitude === 0))
    return undefined;
  return { latitude, longitude, ...(Number.isFinite(altitude) && { altitude }) };
}
