import { encode } from "fast-png";
import { join, laidOut, pack } from "./bytes.js";
import { jpegWith, pieces, segment } from "./jpeg.js";

const [R1, R2, B, F, O] = [16_384, 0.0078125, 1400, 1.25, -6000];
const [ALPHA_1, ALPHA_2, BETA_1, BETA_2, X] = [0.006569, 0.01262, -0.002276, -0.00667, 1.9];

export const SETTINGS = {
  emissivity: 0.95,
  distance: 2,
  reflectedTemperature: 18,
  airTemperature: 23,
  humidity: 50,
  windowTransmission: 1,
  windowTemperature: 21,
};

/** The count that a camera sees of an object: the forward model, which the reader has to invert. */
export function countOf(celsius, settings = SETTINGS) {
  const { emissivity: e, distance, airTemperature: t, humidity, windowTransmission: w } = settings;
  const signal = (c) => R1 / (R2 * (Math.exp(B / (c + 273.15)) - F)) - O;
  const vapour =
    (humidity / 100) * Math.exp(1.5587 + 0.06939 * t - 0.00027816 * t * t + 0.00000068455 * t * t * t);
  const air =
    X * Math.exp(-Math.sqrt(distance) * (ALPHA_1 + BETA_1 * Math.sqrt(vapour))) +
    (1 - X) * Math.exp(-Math.sqrt(distance) * (ALPHA_2 + BETA_2 * Math.sqrt(vapour)));
  const leaving = e * signal(celsius) + (1 - e) * signal(settings.reflectedTemperature);
  return Math.round(
    w * (air * leaving + (1 - air) * signal(t)) + (1 - w) * signal(settings.windowTemperature),
  );
}

/**
 * One FFF block of a scene: `celsius` as seen under `settings`, or raw `counts`. `stored` are settings that the
 * file claims instead. `packed` replaces the pixels with ready-made bytes.
 */
export function flirBlock(scene) {
  const {
    width,
    height,
    headerOrder = "BE",
    order = "LE",
    png = false,
    seconds = 1_700_000_000,
    packed,
  } = scene;
  const settings = { ...SETTINGS, ...scene.settings };
  const counts = scene.counts ?? Array.from(scene.celsius ?? [], (value) => countOf(value, settings));
  const swapped = order === "LE" ? counts.map((count) => (count >> 8) | (count << 8)) : counts;
  const pixels =
    packed ??
    (png
      ? encode({ width, height, channels: 1, depth: 16, data: Uint16Array.from(swapped) })
      : pack("UInt16", counts, order));
  const image = join(laidOut(32, { 0: pack("UInt16", [2, width, height], order) }), pixels);
  const said = { ...settings, ...scene.stored };
  const floats = (...values) => pack("Float", values, order);
  const calibration = laidOut(0x400, {
    0: pack("UInt16", [2], order),
    32: floats(
      said.emissivity,
      said.distance,
      ...[said.reflectedTemperature, said.airTemperature, said.windowTemperature].map((c) => c + 273.15),
      said.windowTransmission,
    ),
    60: floats(said.humidity / 100),
    88: floats(scene.R1 ?? R1, B, F),
    112: floats(ALPHA_1, ALPHA_2, BETA_1, BETA_2, X),
    152: floats(423.15, 233.15),
    212: scene.camera ?? "FLIR T-test",
    776: join(pack("Int32", [O], order), floats(R2)),
    900: join(pack("UInt32", [seconds, 250], order), pack("Int16", [-120], order)),
  });
  const entry = (type, subtype, offset, length) =>
    laidOut(32, {
      0: pack("UInt16", [type, subtype], headerOrder),
      12: pack("UInt32", [offset, length], headerOrder),
    });
  const photo = scene.photo ? join(laidOut(32, { 0: "\x03" }), scene.photo) : "";
  const subtype = packed ? 4 : png ? 3 : order === "LE" ? 2 : 1;
  return join(
    laidOut(64, { 0: "FFF\0", 20: pack("UInt32", [100, 64, 3], headerOrder) }),
    entry(1, subtype, 160 + calibration.length, image.length),
    entry(photo.length && 0x0e, 0, 160 + calibration.length + image.length, photo.length),
    entry(0x20, 1, 160, calibration.length),
    calibration,
    image,
    photo,
  );
}

export function flirJpeg(scene, ...otherSegments) {
  const parts = pieces(flirBlock(scene), scene.pieceBytes);
  const wrap = (part, i) => segment(0xe1, join("FLIR\0\x01", Uint8Array.of(i, parts.length - 1), part));
  return jpegWith(...otherSegments, ...parts.map(wrap));
}

/** A SEQ whose frames are a second apart. */
export function flirVideo(scenes) {
  return join(...scenes.map((scene, i) => flirBlock({ seconds: 1_700_000_000 + i, ...scene })));
}
