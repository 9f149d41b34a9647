import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Papa from "papaparse";
import { afterAll, beforeAll, expect, test } from "vitest";
import { FIELD_PLACE, formatPlots, simulateField } from "../../src/batch/demo/simulated-field.js";
import { seededRandom } from "../../src/core/random.js";
import { trainSegmenter } from "../../src/segment/index.js";
import { encodeFrameTiff } from "../../src/thermal/index.js";
import { thermologit } from "../support/command.js";
import { describeWithGdal, gdal } from "./gdal.js";

describeWithGdal("maps", () => {
  const cwd = mkdtempSync(join(tmpdir(), "thermologit-"));
  afterAll(() => rmSync(cwd, { recursive: true }));
  const random = seededRandom(3);
  const [width, height] = [1000, 740];
  const field = simulateField({ width, height }, random);
  // The flight missed the last rows, and a corner.
  const isMissed = (i) => i >= 710 * width || (i % width >= 992 && i < 300 * width);
  const values = field.frame.values.map((value, i) => (isMissed(i) ? Number.NaN : value));

  function run(line) {
    const { status, stderr } = thermologit(line.split(" "), { cwd });
    expect(status, stderr).toBe(0);
  }
  const inFolder = (program, line) => gdal(program, line.split(" "), { cwd });
  const rowsOf = (out) =>
    Papa.parse(readFileSync(join(cwd, out, "regions.csv"), "utf8"), {
      header: true,
      dynamicTyping: true,
      skipEmptyLines: true,
    }).data;
  /** A raster's samples as GDAL reads them. */
  function samplesOf(file, Samples = Uint8Array) {
    inFolder("gdal_translate", `-q -of ENVI ${file} samples.bin`);
    return new Samples(new Uint8Array(readFileSync(join(cwd, "samples.bin"))).buffer);
  }
  /** Each pixel's value of a property, as GDAL fills the polygons of a file on the map's grid. */
  function burned(file, property) {
    inFolder("gdal_create", "-q -if field.tif -ot UInt32 -a_nodata 0 -burn 0 burned.tif");
    inFolder("gdal_rasterize", `-q -a ${property} ${file} burned.tif`);
    return samplesOf("burned.tif", Uint32Array);
  }
  const differences = (a, b) => a.reduce((count, value, i) => count + Number(value !== b[i]), 0);

  beforeAll(async () => {
    writeFileSync(
      join(cwd, "plain.tif"),
      encodeFrameTiff({ ...field.frame, values }, { georeference: FIELD_PLACE }),
    );
    inFolder("gdal_translate", "-q -co TILED=YES -co COMPRESS=DEFLATE -co PREDICTOR=3 plain.tif field.tif");
    const plots = JSON.parse(await formatPlots(field, { inDegrees: false }));
    for (const [i, { properties }] of plots.features.entries()) properties.number = i + 1;
    writeFileSync(join(cwd, "plots.geojson"), JSON.stringify(plots));
    const examples = [1, 2, 3].map(() => simulateField({ width: 256, height: 192 }, random));
    writeFileSync(join(cwd, "model.json"), JSON.stringify(trainSegmenter(examples, { live: true })));
    run(
      "segment field.tif --model model.json --split --min-pixels 30 --also geojson,instances,probabilities --out found",
    );
  });

  test("every plot is found once and whole, wherever tiles meet", () => {
    const rows = rowsOf("found");
    expect(rows).toHaveLength(field.plots.length);
    // A plot is 1.8 × 4.8 m.
    for (const { area_m2, pixels } of rows) {
      expect(area_m2).toBeCloseTo(pixels / 100, 5);
      expect(Math.abs(area_m2 / 8.64 - 1)).toBeLessThan(0.1);
    }
    const truth = field.labels.indexes.map((index, i) => (isMissed(i) ? 255 : index));
    expect(differences(samplesOf("found/masks/field.tif"), truth) / truth.length).toBeLessThan(0.02);
  });

  test("GDAL finds each raster in the map's place, and the mask empty where the map is", () => {
    const placeOf = (file) => {
      const { size, geoTransform, coordinateSystem } = JSON.parse(inFolder("gdalinfo", `-json ${file}`));
      return { size, geoTransform, coordinateSystem };
    };
    for (const folder of ["masks", "instances", "probabilities/1"])
      expect(placeOf(`found/${folder}/field.tif`)).toEqual(placeOf("field.tif"));
    expect(inFolder("gdalinfo", "found/masks/field.tif")).toContain("NoData Value=255");
    const mask = samplesOf("found/masks/field.tif");
    expect(
      differences(
        mask.map((index) => index === 255),
        mask.map((_, i) => isMissed(i)),
      ),
    ).toBe(0);
    const levels = samplesOf("found/probabilities/1/field.tif");
    // Only specks under --min-pixels are likely and yet no plot.
    expect(
      differences(
        levels.map((level) => level > 127),
        mask.map((index) => index === 1),
      ),
    ).toBeLessThan(300);
  });

  test("GDAL fills the GeoJSON to the same pixels, and each feature has its row's measurements", () => {
    const file = "found/geojson/field.geojson";
    expect(differences(burned(file, "part"), samplesOf("found/instances/field.tif", Uint32Array))).toBe(0);
    expect(inFolder("ogrinfo", `-so -al ${file}`)).toContain('ID["EPSG",32632]');
    const measurements = ({ part, mean, max, area_m2 }) => [part, mean, max, area_m2];
    const { features } = JSON.parse(readFileSync(join(cwd, file), "utf8"));
    expect(features.map(({ properties }) => measurements(properties))).toEqual(
      rowsOf("found").map(measurements),
    );
  });

  test("one worker gives the same mask, and that mask measures the same as labels", () => {
    run("segment field.tif --model model.json --min-pixels 30 --workers 1 --out alone");
    expect(differences(samplesOf("alone/masks/field.tif"), samplesOf("found/masks/field.tif"))).toBe(0);
    run("measure field.tif --labels found/masks --split --out again");
    expect(rowsOf("again").map(({ mean }) => mean)).toEqual(rowsOf("found").map(({ mean }) => mean));
  });

  test("a map smaller than a tile is segmented at the same scale, with its background as the reference", () => {
    inFolder("gdal_translate", "-q -srcwin 0 0 96 64 field.tif small.tif");
    run("segment small.tif --model model.json --split --min-pixels 30 --reference background --out small");
    const soil = [...values.keys()].filter(
      (i) => i % width < 96 && i < 64 * width && !field.labels.indexes[i],
    );
    const reference = soil.reduce((total, i) => total + values[i], 0) / soil.length;
    const expected = field.plots.slice(0, 3).map(({ degrees }) => expect.closeTo(degrees - reference, 0));
    expect(rowsOf("small").map(({ difference }) => difference)).toEqual(expected);
  });

  test.each([
    ["the map's system", "-t_srs EPSG:32632"],
    ["longitude and latitude", "-lco RFC7946=YES -lco COORDINATE_PRECISION=13"],
    ["another projection", "-t_srs EPSG:32631"],
  ])("polygons in %s have the means of the pixels that GDAL puts into them", (_, options) => {
    const out = `drawn-${options.at(-1)}`;
    mkdirSync(join(cwd, `${out}-rois`));
    inFolder("ogr2ogr", `${options} ${out}-rois/field.geojson plots.geojson`);
    run(`measure field.tif --rois ${out}-rois --roi-name plot --also geojson --out ${out}`);
    const totals = field.plots.map(() => ({ pixels: 0, sum: 0 }));
    for (const [i, number] of burned("plots.geojson", "number").entries()) {
      if (number === 0) continue;
      totals[number - 1].pixels++;
      totals[number - 1].sum += values[i];
    }
    const expected = totals.map(({ pixels, sum }, i) => [
      field.plots[i].name,
      pixels,
      expect.closeTo(sum / pixels, 4),
    ]);
    expect(rowsOf(out).map((row) => [row.class, row.pixels, row.mean])).toEqual(expected);
    const { features } = JSON.parse(readFileSync(join(cwd, out, "geojson/field.geojson"), "utf8"));
    expect(features[7].properties).toMatchObject({ class: "R1-C8", number: 8, pixels: totals[7].pixels });
  });

  test("a blackbody corrects a map, and a threshold makes its mask", () => {
    const { name, degrees } = field.plots[0];
    run(`measure field.tif --rois plots.geojson --roi-name plot --blackbody ${name}=30 --out corrected`);
    expect(rowsOf("corrected")[1].mean).toBeCloseTo(field.plots[1].degrees + 30 - degrees, 1);
    run("segment field.tif --below 29 --out cool");
    expect(
      differences(
        samplesOf("cool/masks/field.tif"),
        Uint8Array.from(values, (value) => value < 29),
      ),
    ).toBe(0);
  });
});
