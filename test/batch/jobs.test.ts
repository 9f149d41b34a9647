import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openThermalFile } from "../../src/batch/index.js";
import { temporaryFolder, thermologit } from "../support/command.js";
import { hasFfmpeg } from "../thermal/build/video.js";
import { readCsv, snapshot } from "./study.js";

function sample(job) {
  const cwd = temporaryFolder();
  const run = (line, options) => thermologit(line.split(" "), { cwd, ...options });
  const succeed = (line) => {
    const { status, stderr } = run(line);
    expect(status, stderr).toBe(0);
  };
  succeed(`demo --job ${job} --out in`);
  return { cwd, run, succeed };
}

test("an inspection finds the fuse that is 24 °C warmer, under its cabinet's name", () => {
  const { cwd, succeed } = sample("inspection");
  succeed("measure in/images --rois in/boxes --reference L1 --metadata in/log.csv --only table --out out");
  // The noise of 0.1 °C averages out over 1,440 pixels.
  expect(readCsv(cwd, "out", "regions.csv").filter(({ difference }) => difference > 5)).toMatchObject([
    { class: "L2", cabinet: "Compressor", difference: expect.closeTo(24, 1) },
  ]);
});

test("a map's plots are measured in square metres, and keep their numbers beside another map", () => {
  const { cwd, succeed } = sample("crop-plots");
  writeFileSync(join(cwd, "in", "second.tif"), readFileSync(join(cwd, "in", "mosaic.tif")));
  succeed(
    "segment in/mosaic.tif in/second.tif --below 28.5 --min-pixels 20 --split --also geojson,coco --out out",
  );
  const rows = readCsv(cwd, "out", "regions.csv").filter(({ file }) => file === "second.tif");
  const plots = JSON.parse(readFileSync(join(cwd, "in", "plots.geojson"), "utf8")).features;
  expect(rows.map(({ part }) => part)).toEqual(plots.map((_, place) => place + 1));
  // A pixel is 10 cm on each side.
  expect(rows[0].area_m2 / rows[0].pixels).toBeCloseTo(0.01, 4);
  expect(Object.keys(snapshot(join(cwd, "out")))).toEqual(
    expect.arrayContaining([
      "masks/second.tif",
      "geojson/second.geojson",
      "overlays/second.png",
      "coco/second.png",
    ]),
  );
});

test.runIf(hasFfmpeg)(
  "a video's regions follow the law that made it, and its overlays become a film",
  async () => {
    const { cwd, run, succeed } = sample("video");
    const words =
      "measure in --range 20,80 --picture-palette iron --rois in/cups.json --shave 3 --also video";
    succeed(`${words} --out out`);
    const steel = readCsv(cwd, "out", "regions.csv").filter((row) => row.class === "steel");
    expect(steel.map(({ seconds }) => seconds)).toEqual(Array.from({ length: 40 }, (_, frame) => frame / 5));
    // The palette has a colour every quarter of a degree, and the codec moves some by a step or two.
    for (const { seconds, mean } of steel)
      expect(Math.abs(mean - 22 - 48 * Math.exp(-seconds / 4))).toBeLessThan(0.75);
    const [low, high] = JSON.parse(readFileSync(join(cwd, "out", "run.json"), "utf8")).span;
    expect([low < 22.5, high > 69]).toEqual([true, true]);
    expect(
      (await openThermalFile(join(cwd, "out", "films", "cooling.mp4"), { palette: "iron" })).frames,
    ).toBe(40);

    const env = { ...process.env, THERMOLOGIT_FFMPEG: join(cwd, "absent") };
    expect(run(`${words} --out other`, { env })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("FFmpeg"),
    });
  },
);
