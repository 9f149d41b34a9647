import { once } from "../../core/once.js";
import { isZip, unzip } from "../../io/codecs/compression.js";
import { checkGrid, damaged, decoding, unsupported } from "../../io/faults.js";
import { fieldsOf, numbersAt } from "../../io/fields.js";
import { type Format, jpegPhoto, relativeCounts } from "../format.js";
import { mapCounts } from "../map-counts.js";
import { checkStoredSettings, type Settings, unusableSettings } from "../settings.js";

const loadProtobuf = once(() => import("pbf"));

const MAIN = "Images/Main/";
const [PIXELS, INFO] = [`${MAIN}IR.data`, `${MAIN}IRImageInfo.gpbenc`];
const [CALIBRATION, CAMERA] = ["CalibrationData.gpbenc", "CameraInfo.gpbenc"];
const EXPORT = "Export it from SmartView or Fluke Connect as text.";
/** How a protocol buffer stores a field. */
const [VARINT, BYTES, FLOAT] = [0, 2, 5];

/** From `from` to `to` °C, a black body gives the count aT² + bT + c. */
type Span = Readonly<Record<"from" | "to" | "c" | "b" | "a", number>>;

/** A zip of counts, photos and protocol buffers. */
export const fluke: Format = {
  name: "fluke-is2",
  description: "a Fluke IS2 image",
  extensions: [".is2"],
  recognises: isZip,
  async open(file) {
    const bytes = await file.whole();
    if (!isFluke(bytes)) return undefined;
    const { members } = unzip(bytes, (name) => name.startsWith(MAIN) || [CALIBRATION, CAMERA].includes(name));
    if (!members[PIXELS])
      throw unsupported("this is a newer kind of Fluke IS2, which cannot be read", EXPORT);
    if (!members[INFO] || !members[CALIBRATION]) throw damaged("its settings or its calibration are missing");
    const { PbfReader } = await loadProtobuf();
    const message = (stored: Uint8Array = new Uint8Array()) => readMessage(new PbfReader(stored));

    const info = message(members[INFO]);
    const [width, height] = [info.number(4) / 2, info.number(5) / 2 - 1];
    checkGrid(width, height);
    // The first row is no part of the picture.
    const counts = numbersAt(fieldsOf(members[PIXELS]), Uint16Array, 2 * width, width * height);
    const tables = message(members[CALIBRATION]).parts(3);
    const spans = message(tables[0])
      .parts(9)
      .map((part): Span => {
        const [from, to, c, b, a] = [1, 2, 3, 4, 5].map(message(part).number);
        return { from, to, c, b, a };
      });
    const model = new TextDecoder().decode(message(members[CAMERA]).parts(23)[0]).split("-")[0];
    const photos = Object.entries(members).filter(([name]) => name.endsWith(".jpg"));
    const [photo] = photos.map(([, jpeg]) => jpeg).sort((a, b) => b.length - a.length);
    const facts = { width, height, camera: `Fluke ${model}`.trim(), photo: jpegPhoto(photo) };

    const doubt =
      (tables.length !== 1 && "It is not known which of the camera's calibrations applies") ||
      (spans.length === 0 && "The camera's calibration is empty") ||
      (info.number(12) !== 1 && "It is not known how Fluke applies a transmission below 1");
    if (doubt) return { ...facts, ...relativeCounts(counts, doubt, EXPORT) };
    const settings = { emissivity: info.number(10), reflectedTemperature: info.number(11) };
    return {
      ...facts,
      ...{ basis: "measured", adjustable: true, settings },
      read: (_, overrides) => ({ values: mapCounts(counts, curveOf(spans, { ...settings, ...overrides })) }),
    };
  },
};

/** By a look at the names alone. A zip whose directory is lost is judged by its start. */
function isFluke(bytes: Uint8Array): boolean {
  try {
    return unzip(bytes).names.some((name) => name.startsWith(MAIN));
  } catch {
    return /Thumbnails\/|\.gpbenc/.test(new TextDecoder().decode(bytes.subarray(0, 512)));
  }
}

/** A protocol buffer's fields, by their numbers. An absent number is 0. */
function readMessage(reader: import("pbf").PbfReader) {
  const numbers = new Map<number, number>();
  const parts: (readonly [number, Uint8Array])[] = [];
  decoding(() =>
    reader.readFields((field) => {
      if (reader.type === VARINT) numbers.set(field, reader.readVarint());
      else if (reader.type === FLOAT) numbers.set(field, reader.readFloat());
      else if (reader.type === BYTES) parts.push([field, reader.readBytes()]);
    }, undefined),
  );
  return {
    number: (field: number) => numbers.get(field) ?? 0,
    parts: (field: number) => parts.filter(([own]) => own === field).map(([, part]) => part),
  };
}

/**
 * Takes the reflection from a count S, and solves the span that holds what is left:
 *
 *     s = (S − (1 − ε) · count(Tr)) / ε
 *     T = 2 (s − c) / (b + √(b² + 4a (s − c)))      the rising root, in the form that also suits a = 0
 */
function curveOf(spans: readonly Span[], settings: Settings): (count: number) => number {
  checkStoredSettings(settings);
  const { emissivity = 1, reflectedTemperature: reflected = 0 } = settings;
  const countAt = ({ a, b, c }: Span, celsius: number) => (a * celsius + b) * celsius + c;
  const around = spans.find(({ from, to }) => reflected >= from && reflected <= to);
  if (!around)
    throw unusableSettings(`the camera's calibration does not reach a background of ${reflected} °C`);
  const reflection = (1 - emissivity) * countAt(around, reflected);
  const rising = spans.filter((span) => countAt(span, span.to) > countAt(span, span.from));
  return (count) => {
    const signal = (count - reflection) / emissivity;
    const span = rising.find((each) => signal <= countAt(each, each.to));
    if (!span || signal < countAt(rising[0], rising[0].from)) return Number.NaN;
    const { a, b, c } = span;
    return (2 * (signal - c)) / (b + Math.sqrt(b * b + 4 * a * (signal - c)));
  };
}
