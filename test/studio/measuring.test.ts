import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { decodeLabels } from "../../src/labels/index.js";
import { encodeFrameTiff, openThermal, readFrame } from "../../src/thermal/index.js";
import { temporaryFolder, thermologit } from "../support/command.js";
import { flirJpeg } from "../thermal/build/flir.js";
import { segment } from "../thermal/build/jpeg.js";
import { boxes, discScene, folderWith, HEIGHT, STROKES, startStudio, THREE_DISCS, WIDTH } from "./support.js";

const CURRENT = { current: true, outdatedModels: [] };
const bytesOf = async (studio, file) =>
  Buffer.from(await (await studio.get("download", { file })).arrayBuffer());
const rowsOf = (bytes) => Papa.parse(String(bytes), { header: true, skipEmptyLines: true }).data;

test("the mask and numbers on screen, those downloaded and those of the command line are the same", async () => {
  const folder = folderWith({ ...THREE_DISCS, "cut.jpg": Uint8Array.of(255, 216, 255) });
  const studio = await startStudio([folder]);
  await studio.paint("a.csv", STROKES);
  const shown = await studio.packet("mask", "b.csv");
  expect((await studio.measure("quick")).jobFailure).toBeUndefined();
  expect((await studio.json("results")).omissions).toEqual([expect.stringContaining("cut.jpg")]);

  const out = temporaryFolder();
  writeFileSync(join(out, "model.json"), await bytesOf(studio, "model.json"));
  thermologit(["segment", folder, "--model", join(out, "model.json"), "--out", join(out, "results")]);
  const theirs = rowsOf(readFileSync(join(out, "results", "regions.csv")));
  expect(theirs.map(({ file }) => file)).toEqual(["a.csv", "b.csv", "c.csv"]);
  // The strokes on a.csv are laid over its mask, which the command was not given.
  expect(rowsOf(await bytesOf(studio, "regions.csv")).slice(1)).toMatchObject(theirs.slice(1));

  const masks = unzipSync(await bytesOf(studio, "masks.zip"));
  for (const name of ["b", "c"]) {
    expect(Buffer.from(masks[`masks/${name}.png`])).toEqual(
      readFileSync(join(out, "results", "masks", `${name}.png`)),
    );
  }
  expect(shown.bytes.subarray(0, WIDTH * HEIGHT)).toEqual(decodeLabels(masks["masks/b.png"]).indexes);
  const [region] = shown.details.regions;
  expect(region).toMatchObject({ pixels: Number(theirs[1].pixels), max: 37 });
  // The table is rounded.
  expect(region.mean).toBeCloseTo(Number(theirs[1].mean), 2);
});

test("a whole mask replaces the prediction and is marked, and the results outlive the server", async () => {
  const folder = folderWith(THREE_DISCS);
  const studio = await startStudio([folder]);
  await studio.paint("a.csv", STROKES);
  await studio.measure("quick");
  const before = await studio.json("results");
  // Ten by ten pixels inside the disc of 33 °C.
  await studio.paint("c.csv", boxes([0, 0, WIDTH, HEIGHT, 0], [40, 25, 50, 35, 1]));
  expect(await studio.json("changes")).toMatchObject({ changed: ["c.csv"], outdatedModels: ["run"] });
  await studio.kill();

  const again = await startStudio([folder]);
  expect(await again.images()).toEqual(Object.keys(THREE_DISCS));
  await again.measure("run");
  expect(await again.json("changes")).toMatchObject({ ...CURRENT, outdatedModels: ["run"] });
  const { rows } = await again.json("results");
  expect(rows.slice(0, 2)).toEqual(before.rows.slice(0, 2));
  expect(rows[2]).toMatchObject({ image: "c.csv", pixels: 100, mean: 33, corrected: true });
  expect(
    rowsOf(await bytesOf(again, "regions.csv"))
      .slice(1)
      .map((row) => row.corrected),
  ).toEqual(["false", "true"]);
});

test("a model depends on what the labels hold: not on names, on undone strokes or on where the folder lies", async () => {
  const folder = folderWith(THREE_DISCS);
  const studio = await startStudio([folder]);
  await studio.post("classes/add");
  await studio.paint("a.csv", STROKES);
  await studio.measure("quick");
  await studio.paint("a.csv", boxes(), { patch: [0, 5, 255, 1] });
  expect((await studio.json("changes")).outdatedModels).toEqual(["run"]);
  await studio.paint("a.csv", boxes(), { patch: [0, 5, 1, 255] });
  expect(await studio.json("changes")).toMatchObject(CURRENT);

  for (const [index, name] of [
    [1, "disc"],
    [2, "region"],
    [1, "region 2"],
  ])
    await studio.post("classes/rename", { index, name });
  expect(await studio.json("changes")).toMatchObject({ model: true, outdatedModels: [] });
  await studio.paint("c.csv", boxes([0, 0, WIDTH, HEIGHT, 0], [40, 25, 50, 35, 1]));
  await studio.measure("run");
  const found = (await studio.json("results")).rows.filter(({ pixels }) => pixels > 0);
  expect(found.map((row) => row.class)).toEqual(["region 2", "region 2", "region 2"]);

  await studio.measure("quick");
  const copy = join(temporaryFolder(), "copy");
  cpSync(folder, copy, { recursive: true });
  expect((await (await startStudio([copy])).json("changes")).outdatedModels).toEqual([]);
});

test("results that a command has written are shown as such, with the masks that it found", async () => {
  const folder = folderWith(THREE_DISCS);
  const studio = await startStudio([folder]);
  await studio.paint("a.csv", STROKES);
  await studio.measure("quick");
  thermologit(["segment", folder, "--below", "25", "--out", join(folder, "thermologit-results")]);
  expect((await studio.json("changes")).current).toBe(false);
  const { model, downloads } = await studio.json("results");
  expect([model, downloads.includes("model.json")]).toEqual([undefined, false]);
  const { details } = await studio.packet("mask", "b.csv", { measured: true });
  expect(details).toMatchObject({ acceptable: false, regions: [{ max: 20 }] });
});

test("finished results, their files and their masks stay through a run that is cancelled", async () => {
  const studio = await startStudio([folderWith(THREE_DISCS)]);
  await studio.paint("a.csv", STROKES);
  await studio.measure("quick");
  const seen = async () => [
    await studio.json("results"),
    await bytesOf(studio, "regions.csv"),
    await bytesOf(studio, "model.json"),
    (await studio.packet("mask", "b.csv", { measured: true })).bytes,
  ];
  const before = await seen();
  // The other way round, so that the quick model's mask is no longer the measured one.
  await studio.paint(
    "a.csv",
    STROKES.map((index) => (index === 255 ? index : 1 - index)),
  );
  await studio.post("measure", { model: "quick" });
  await studio.post("cancel");
  await studio.until(({ job }) => !job);
  expect(await seen()).toEqual(before);
});

test("the next doubtful image is the unlabelled one of least confidence, and then the one after it", async () => {
  const others = { "d.csv": discScene(12, 24), "e.csv": discScene(70, 60) };
  const studio = await startStudio([folderWith({ ...THREE_DISCS, ...others, "cut.jpg": "" })]);
  await studio.paint("a.csv", STROKES);
  const judged = [];
  for (const image of ["b.csv", "c.csv", "d.csv", "e.csv"]) {
    judged.push({ image, ...(await studio.packet("mask", image)).details });
  }
  const [least, next] = judged.sort((a, b) => a.confidence - b.confidence);
  async function search(image) {
    const answer = await (await studio.post("doubtful", { image, frame: 0 })).json();
    return answer.checked < answer.total ? search(image) : answer.leastSure.image;
  }
  expect(await search("a.csv")).toBe(least.image);
  expect(await search(least.image)).toBe(next.image);
});

test("a region that is drawn on a picture which EXIF turns stays where it was drawn", async () => {
  const upsideDown = Buffer.from(
    "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x03\0\0\0\0\0\0",
    "latin1",
  );
  const scene = { width: 4, height: 3, celsius: Array(12).fill(30) };
  const file = flirJpeg(scene, segment(0xe1, upsideDown));
  expect((await openThermal(file)).orientation).toBe(3);
  const studio = await startStudio([folderWith({ "a.jpg": file })]);
  const roi = { name: "corner", kind: "spot", points: [[0.5, 0.5]] };
  await studio.post("roi", { image: "a.jpg", name: roi.name, roi });
  expect(await studio.json("rois", { image: "a.jpg" })).toEqual([roi]);
});

test("the measured mask of a georeferenced image, which is a TIFF, opens too", async () => {
  const georeference = {
    transform: [500_000, 0.1, 0, 5_000_000, 0, -0.1],
    keys: {},
    tags: { directory: [1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 32_632], numbers: [], text: "" },
  };
  const frame = await readFrame(Buffer.from(THREE_DISCS["a.csv"]));
  const folder = folderWith({ "a.tif": encodeFrameTiff(frame, { georeference }) });
  const studio = await startStudio([folder]);
  await studio.set("above", 30);
  await studio.measure("none");
  expect(readdirSync(join(folder, "thermologit-results", "masks"))).toContain("a.tif");
  const { bytes } = await studio.packet("mask", "a.tif", { measured: true });
  expect(bytes.subarray(0, WIDTH * HEIGHT)).toEqual(Uint8Array.from(frame.values, (value) => value > 30));
});

test("options for reading frames reach the page and the results", async () => {
  const studio = await startStudio([folderWith({ "a.csv": discScene(40, 95, "") }), "--unit", "fahrenheit"]);
  const { bytes } = await studio.packet("frame", "a.csv");
  expect(new Float32Array(bytes.buffer)[30 * WIDTH + 40]).toBeCloseTo(35, 4);
  await studio.paint("a.csv", STROKES);
  await studio.measure("quick");
  expect((await studio.json("results")).rows[0].max).toBeCloseTo(35, 4);
});

test("without a folder it opens unlabelled demo scenes, and says that they are simulated", async () => {
  const cwd = temporaryFolder();
  const studio = await startStudio([], { cwd });
  const { simulated, firstImage } = await studio.json("folder");
  expect(simulated).toBe(true);
  expect((await studio.packet("frame", firstImage)).details.unit).toBe("celsius");
  expect((await studio.json("status")).labelled).toEqual([]);
  expect(readdirSync(cwd)).toEqual(["thermologit-demo"]);
});

test("the studio opens on the first image that can be read", async () => {
  const studio = await startStudio([folderWith({ "0.jpg": "", ...THREE_DISCS })]);
  expect(await studio.images()).toEqual(["0.jpg", "a.csv", "b.csv", "c.csv"]);
  expect((await studio.json("folder")).firstImage).toBe("a.csv");
});
