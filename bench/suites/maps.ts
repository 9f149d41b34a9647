import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import { median } from "d3-array";
import { decodeLabels, encodeLabels, type Size } from "thermologit/labels";
import { encodeFrameTiff, readFrame } from "thermologit/thermal";
import { BAY, FIELD_PLACE, formatPlots, simulateField } from "../../src/batch/demo/simulated-field.js";
import { seededRandom } from "../../src/core/random.js";
import {
  dataFolder,
  inTemporaryFolder,
  measureCommand,
  peerPython,
  peerScript,
  runCommand,
  runProgram,
  startTable,
} from "../harness.js";
import { setFolder } from "../segmentation-sets.js";

/**
 * Words: `polygons`; `mosaic`, which trains unless a model's path is given too; and `large`, which takes minutes, needs
 * 4 GB of disk, and is run only when named. `polygons` and `large` need GDAL's programs.
 */
export async function run(words: string[]): Promise<void> {
  const wants = (part: string) => words.length === 0 || words.includes(part);
  if (wants("polygons")) await inTemporaryFolder(timePolygons);
  if (wants("mosaic"))
    await inTemporaryFolder((folder) =>
      scoreMosaic(
        folder,
        words.find((word) => word.endsWith(".json")),
      ),
    );
  if (words.includes("large")) await inTemporaryFolder(timeLarge);
}

const REPEATS = 3;
const LAYOUTS = {
  "plain strips": [],
  "tiles, deflate": ["-co", "TILED=YES", "-co", "COMPRESS=DEFLATE", "-co", "PREDICTOR=3"],
  "tiles, LZW": ["-co", "TILED=YES", "-co", "COMPRESS=LZW"],
};

async function timePolygons(folder: string): Promise<void> {
  const python = peerPython();
  const field = simulateField({ width: 100 * BAY.width, height: 50 * BAY.height }, seededRandom(5));
  const [source, map, plots, table] = ["source.tif", "map.tif", "plots.geojson", "peer.csv"].map((name) =>
    join(folder, name),
  );
  writeFileSync(source, encodeFrameTiff(field.frame, { georeference: FIELD_PLACE }));
  writeFileSync(plots, await formatPlots(field, { inDegrees: false }));
  console.log(
    `Seconds for ${field.plots.length} polygons on ${field.frame.width} × ${field.frame.height} float32 pixels, as whole processes.`,
  );
  const printRow = startTable(
    "GeoTIFF",
    "thermologit",
    "exactextract",
    "rasterstats",
    "Ratio",
    "thermologit, table alone",
    "exactextract, mean alone",
  );
  let runs = 0;
  for (const [layout, options] of Object.entries(LAYOUTS)) {
    runProgram("gdal_translate", ["-q", ...options, source, map]);
    const measure = (...words: string[]) =>
      typical(() =>
        runCommand("measure", map, "--rois", plots, ...words, "--out", join(folder, `out-${runs++}`)),
      );
    const ours = measure();
    const peer = (name: string, statistics: string, repeats = REPEATS) =>
      python
        ? typical(
            () => runProgram(python, [peerScript("zonal.py"), name, statistics, map, plots, table]),
            repeats,
          )
        : Number.NaN;
    const peers = [peer("exactextract", "all"), peer("rasterstats", "all", 1)];
    const cells = [
      ours,
      ...peers,
      Math.min(...peers) / ours,
      measure("--only", "table"),
      peer("exactextract", "mean"),
    ];
    printRow(layout, ...cells.map((cell) => cell.toFixed(2)));
  }
}

function typical(work: () => { seconds: number }, repeats = REPEATS): number {
  return median(Array.from({ length: repeats }, () => work().seconds)) ?? Number.NaN;
}

const MOSAIC_COLUMNS = 5;

/** The test frames of `wheat-plots` side by side, against the same frames one by one. */
async function scoreMosaic(folder: string, trained?: string): Promise<void> {
  const data = dataFolder();
  if (!data) return;
  const set = (...parts: string[]) => setFolder(data, "wheat-plots", ...parts);
  const scale = ["--scale", "0.001"];
  const model = trained ?? join(folder, "model.json");
  if (!trained)
    runCommand("train", set("train", "images"), "--labels", set("train", "labels"), ...scale, "--out", model);

  const files = readdirSync(set("test", "images"));
  const frames = await Promise.all(
    files.map((file) => readFrame(readFileSync(set("test", "images", file)), { scale: 0.001 })),
  );
  const labels = files.map((file) =>
    decodeLabels(readFileSync(set("test", "labels", `${parse(file).name}.png`))),
  );
  const size = {
    width: MOSAIC_COLUMNS * frames[0].width,
    height: (frames.length / MOSAIC_COLUMNS) * frames[0].height,
  };
  const values = sideBySide(
    frames.map((frame) => frame.values),
    frames[0],
    new Float32Array(size.width * size.height),
  );
  const indexes = sideBySide(
    labels.map((map) => map.indexes),
    frames[0],
    new Uint8Array(values.length),
  );
  mkdirSync(join(folder, "labels"));
  writeFileSync(
    join(folder, "mosaic.tif"),
    encodeFrameTiff({ ...size, values, unit: "celsius" }, { georeference: FIELD_PLACE }),
  );
  writeFileSync(join(folder, "labels", "mosaic.png"), encodeLabels({ ...size, indexes }));
  writeFileSync(join(folder, "labels", "classes.txt"), readFileSync(set("test", "labels", "classes.txt")));

  function iouOf(out: string, truth: string, ...input: string[]): number {
    runCommand("segment", ...input, "--model", model, "--out", join(folder, out));
    return JSON.parse(runCommand("score", join(folder, out), "--labels", truth, "--json").output).iou;
  }
  const apart = iouOf("apart", set("test", "labels"), set("test", "images"), ...scale);
  const together = iouOf("together", join(folder, "labels"), join(folder, "mosaic.tif"));
  startTable(
    "IoU one by one",
    "IoU as a mosaic",
    "Ratio",
  )(...[apart, together, together / apart].map((iou) => iou.toFixed(3)));
}

function sideBySide<Samples extends Uint8Array | Float32Array>(
  images: Samples[],
  { width, height }: Size,
  mosaic: Samples,
): Samples {
  for (const [i, image] of images.entries()) {
    for (let y = 0; y < height; y++) {
      const row = Math.floor(i / MOSAIC_COLUMNS) * height + y;
      mosaic.set(
        image.subarray(y * width, (y + 1) * width),
        (row * MOSAIC_COLUMNS + (i % MOSAIC_COLUMNS)) * width,
      );
    }
  }
  return mosaic;
}

const LARGE_SIDE = 20_000;
const PIECE_SIDE = 2_000;

/** Time and memory on a map that is covered in plots. */
async function timeLarge(folder: string): Promise<void> {
  const at = (name: string) => join(folder, name);
  const random = seededRandom(5);
  runCommand("demo", "--job", "crop-plots", "--out", folder);
  runCommand(
    "train",
    at("frames"),
    "--labels",
    at("labels"),
    "--quick",
    "--backbone",
    "none",
    "--out",
    at("model.json"),
  );

  const { frame } = simulateField({ width: PIECE_SIDE, height: PIECE_SIDE }, random);
  const across = LARGE_SIDE / PIECE_SIDE;
  const pieces = Array.from({ length: across ** 2 }, (_, i) => {
    const [x, a, b, y, c, d] = FIELD_PLACE.transform;
    const transform = [
      x + a * PIECE_SIDE * (i % across),
      a,
      b,
      y + d * PIECE_SIDE * Math.floor(i / across),
      c,
      d,
    ] as const;
    writeFileSync(
      at(`piece-${i}.tif`),
      encodeFrameTiff(frame, { georeference: { ...FIELD_PLACE, transform } }),
    );
    return at(`piece-${i}.tif`);
  });
  runProgram("gdalbuildvrt", ["-q", at("large.vrt"), ...pieces]);
  runProgram("gdal_translate", ["-q", "-co", "TILED=YES", at("large.vrt"), at("large.tif")]);

  const printRow = startTable(`${LARGE_SIDE} × ${LARGE_SIDE} pixels`, "Seconds", "Megabytes");
  const commands = {
    segment: ["segment", "--model", at("model.json")],
    "segment --split --also geojson": [
      "segment",
      "--model",
      at("model.json"),
      "--split",
      "--also",
      "geojson",
    ],
    "measure --below 29 --split": ["measure", "--below", "29", "--split"],
  };
  for (const [order, [name, words]] of Object.entries(commands).entries()) {
    const { seconds, megabytes } = measureCommand(
      ...words,
      at("large.tif"),
      "--unit",
      "celsius",
      "--out",
      at(`out-${order}`),
    );
    printRow(name, seconds.toFixed(0), megabytes.toFixed(0));
  }
}
