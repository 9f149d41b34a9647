import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { seededRandom } from "../../src/core/random.js";
import { InputError, openThermal } from "../../src/thermal/index.js";
import { grid, join, pack } from "./build/bytes.js";
import {
  boschJpeg,
  flukeIs2,
  htiJpeg,
  infirayIrg,
  infirayJpeg,
  infratecIrb,
  npy,
  stateGridJpeg,
  testoBmt,
  uniTBmp,
} from "./build/cameras.js";
import { airTable, djiJpeg, h20tJpeg, iirp } from "./build/dji.js";
import { fixture } from "./build/fixtures.js";
import { flirJpeg, flirVideo } from "./build/flir.js";
import { exif } from "./build/jpeg.js";
import { withBar } from "./build/screen.js";

// For a long run: THERMOLOGIT_FUZZ_ROUNDS=5000 npx vitest run test/thermal/fuzz
const ROUNDS = Number(process.env.THERMOLOGIT_FUZZ_ROUNDS ?? 60);
/** The largest frame that the limits allow takes 256 MB as floats, and as much again as colours. */
const MOST_GROWTH_BYTES = 1.5e9;

const scene = { width: 12, height: 9, celsius: grid(12, 9, (x, y) => 15 + x + y / 4) };
const rows = grid(1, 9, (_, y) => `${y + 1};${scene.celsius.slice(12 * y, 12 * y + 12).join(";")}`).join(
  "\r\n",
);
const fixtures = readdirSync(new URL("./fixtures", import.meta.url)).filter(
  (name) => !/\.py$|^(inferno|turbo|viridis)/.test(name),
);

const SEEDS = {
  "FLIR JPEG": flirJpeg({ ...scene, pieceBytes: 400 }, exif("FLIR", "E5")),
  "FLIR JPEG with a PNG": flirJpeg({ ...scene, png: true, photo: fixture("rgb.png") }),
  "FLIR video": flirVideo([scene, { ...scene, headerOrder: "LE" }, { ...scene, png: true }]),
  "FLIR CSQ": flirVideo([{ ...scene, packed: fixture("counts.jls"), width: 37, height: 21 }]),
  DJI: djiJpeg(
    grid(12, 9, (x) => 19_000 + x),
    iirp(12, 9),
    airTable({ version: 0x119 }),
  ),
  "DJI H20T": h20tJpeg(new Uint16Array(640 * 512)),
  Fluke: flukeIs2(scene),
  "State Grid": stateGridJpeg(scene),
  "InfiRay P2 Pro": infirayJpeg(scene),
  Bosch: boschJpeg(grid(160, 120, (x) => x)),
  "a picture with a colour bar": withBar({ width: 80, height: 60 }).png,
  Testo: testoBmt(scene),
  InfiRay: infirayIrg(scene),
  InfraTec: infratecIrb(scene),
  HTI: htiJpeg(scene),
  "UNI-T": uniTBmp({ ...scene, levels: scene.celsius }),
  npy: npy(">f4", [3, 3, 12], pack("Float", scene.celsius, "BE"), { fortran: true }),
  text: join(`[Settings]\nImageWidth=12\nImageHeight=9\nTempUnit=\xb0F\n\n${rows.replaceAll(".", ",")}`),
  ...Object.fromEntries(
    fixtures.filter((name) => name !== "counts.jls").map((name) => [name, fixture(name)]),
  ),
};

/** These fixtures are in colours of no palette. */
const PLAIN = Object.fromEntries(
  fixtures.filter((name) => name.startsWith("rgb")).map((name) => [name, { palette: "white-hot" }]),
);

const EXTREMES = [
  "\0\0\0\0",
  "\xff\xff\xff\xff",
  "\xff\xff\xff\x7f",
  "\x7f\xff",
  "\0\x10",
  "\x01\0",
  "99999999",
  '"',
  "\n",
];

function mutated(original, random) {
  const below = (limit) => Math.floor(random() * limit);
  let bytes = Buffer.from(original);
  for (let edits = 1 + below(3); edits > 0; edits--) {
    // Sizes and offsets lie mostly near the two ends.
    const near = below(Math.min(bytes.length, 260));
    const at = [below(bytes.length), near, bytes.length - near][below(3)];
    const kind = below(10);
    if (kind < 4) bytes[at] = below(256);
    else if (kind < 7) join(EXTREMES[below(EXTREMES.length)]).copy(bytes, at);
    else if (kind < 8) bytes = bytes.subarray(0, at);
    else bytes = join(bytes.subarray(0, at), bytes.subarray(Math.max(0, at + below(64) - 32)));
  }
  return bytes;
}

async function readSome(bytes, options) {
  const recording = await openThermal(bytes, options);
  await recording.photo?.();
  for (const index of new Set([0, recording.frames >> 1, recording.frames - 1])) {
    const { width, height, values } = await recording.frame(index);
    expect(values.length).toBe(width * height);
  }
}

test.each(Object.keys(SEEDS))(
  "mutations of %s give frames or an InputError",
  { timeout: 30_000 + 200 * ROUNDS },
  async (name) => {
    await readSome(SEEDS[name], PLAIN[name]);
    const { picture } = await openThermal(SEEDS[name], PLAIN[name]);
    const peakBefore = process.resourceUsage().maxRSS;
    let refused = 0;
    for (let seed = 0; seed < ROUNDS; seed++) {
      try {
        await readSome(
          mutated(SEEDS[name], seededRandom(seed)),
          seed % 4 || !picture ? PLAIN[name] : { range: [0, 50] },
        );
      } catch (error) {
        if (!(error instanceof InputError))
          throw new Error(`Seed ${seed} gave a stray exception.`, { cause: error });
        refused++;
      }
    }
    expect(refused).toBeGreaterThan(0);
    expect(1024 * (process.resourceUsage().maxRSS - peakBefore)).toBeLessThan(MOST_GROWTH_BYTES);
  },
);
