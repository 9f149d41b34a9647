import { APP, hasScan, isJpeg, joinedPayloads } from "../../io/codecs/jpeg-segments.js";
import { cutShort, unsupported } from "../../io/faults.js";
import { fieldsOf, hasMagic, numbersAt } from "../../io/fields.js";
import { readAirTable, transmissionAt } from "../dji/air-table.js";
import { airTableCurve, h20tCurve, readSettings } from "../dji/radiometry.js";
import { jpegProvenance } from "../exif.js";
import { type Format, type Radiometry, relativeCounts } from "../format.js";
import { mapCounts } from "../map-counts.js";
import type { Settings } from "../settings.js";

const [SIGNED, IIRP, H20T] = ["\xff\xd2\xd1\xff", "\xff\xd2\xd1\xffiirp", "\xaa\x55\x12\x06"];
const MAVIC_2_BYTES = 224;
/** For the kinds that do not state their grid. The picture is no guide: it may be twice as large. */
const GRIDS = [
  { width: 640, height: 512 },
  { width: 1280, height: 1024 },
];
/** More than the tables and depth maps that DJI's other files keep in these segments. */
const LEAST_SENSOR_BYTES = 150_000;
const EXPORT = "export it as a float TIFF with DJI's Thermal SDK or Thermal Analysis Tool, and read that.";

/** Pixels in APP3, constants in APP4 and a table in APP5. APP4 tells the kind, since one model writes several. */
export const dji: Format = {
  name: "dji-rjpeg",
  description: "a DJI radiometric JPEG",
  extensions: [".jpg", ".jpeg"],
  recognises: isJpeg,
  async open(file, options) {
    const layout = await file.jpeg();
    const [app3, app4, app5] = [3, 4, 5].map((number) => joinedPayloads(layout, APP + number));
    const isSigned = hasMagic(app4, SIGNED);
    // The Zenmuse XT S keeps its pixels in APP4.
    const pixels =
      isSigned && app3.length > 0 ? app3 : [app3, app4].find(({ length }) => length >= LEAST_SENSOR_BYTES);
    if (!pixels) return undefined;
    const stated =
      isSigned && app4.length > 160
        ? [{ width: fieldsOf(app4).u16(157), height: fieldsOf(app4).u16(159) }]
        : [];
    const grid = [...stated, ...GRIDS].find(({ width, height }) => 2 * width * height === pixels.length);
    const provenance = await jpegProvenance(layout);
    if (!grid && !isSigned && !provenance.camera?.startsWith("DJI")) return undefined;
    // All that is needed lies before the picture, which often lacks its end marker.
    if (!hasScan(layout)) throw cutShort();
    if (!grid)
      throw unsupported("this DJI file has a sensor grid of an unknown size", `To use it, ${EXPORT}`);
    const counts = numbersAt(fieldsOf(pixels), Uint16Array, 0, pixels.length / 2);
    const found = radiometryOf(counts, app4, app5, options);
    const radiometry =
      typeof found === "string" ? relativeCounts(counts, found, `For degrees, ${EXPORT}`) : found;
    return { ...grid, ...provenance, ...radiometry };
  },
};

/** How the counts become degrees, or why they cannot. */
function radiometryOf(
  counts: Uint16Array,
  app4: Uint8Array,
  app5: Uint8Array,
  given: Settings,
): Radiometry | string {
  if (hasMagic(app4, H20T)) {
    const curve = h20tCurve(app4, app5);
    if (!curve) return "The camera's curve of temperatures is invalid";
    // The curve holds for these, whatever else the file stores.
    const settings = { emissivity: 1, distance: 5, humidity: 70 };
    return { basis: "measured", settings, read: () => ({ values: mapCounts(counts, curve) }) };
  }
  const isIirp = hasMagic(app4, IIRP);
  if (!isIirp && (app4.length !== MAVIC_2_BYTES || hasMagic(app4, SIGNED)))
    return "Only DJI's own software has the curves for this kind of file";
  const table = readAirTable(app5);
  if (!table) return "The camera's table of the air is erased or incomplete";
  const settings = readSettings(fieldsOf(app4.subarray(isIirp ? 32 : 0)), table);
  if (!settings || !transmissionAt(table, given.distance ?? settings.distance ?? 0))
    return "The camera's table of the air is invalid";
  return {
    basis: "measured",
    adjustable: true,
    settings,
    read: (_, overrides) => ({
      values: mapCounts(counts, airTableCurve(table, { ...settings, ...overrides })),
    }),
  };
}
