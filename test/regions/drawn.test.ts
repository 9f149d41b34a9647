import fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import {
  decodeInstances,
  encodeInstances,
  formatRois,
  parseRois,
  placeRois,
  shapeRuns,
} from "../../src/labels/index.js";
import {
  correctByBlackbody,
  measureFrame,
  measureRaster,
  measureRegions,
  objectMap,
  profileRows,
  regionTable,
} from "../../src/regions/index.js";
import { mapOf, pngOf, rowsOf, withCode } from "../labels/maps.js";
import imagej from "./fixtures/imagej.json";
import numpy from "./fixtures/numpy.json";
import { frameOf, nearly, recordedFrame } from "./frames.js";

const box = (name, left, top, right, bottom) => ({
  name,
  kind: "box",
  points: [
    [left, top],
    [right, bottom],
  ],
});
const place = (json, options = {}) => placeRois(parseRois(JSON.stringify(json), options), recordedFrame);
const feature = (properties, coordinates = [1, 1]) => ({
  type: "Feature",
  properties,
  geometry: { type: "Point", coordinates },
});

describe("agrees with GDAL's fill and NumPy's statistics", () => {
  const { drawn, options } = numpy;
  const rois = place(drawn.geojson);

  test("on shapes that overlap, each of them whole", () => {
    const regions = measureRegions(recordedFrame, undefined, { ...options, rois });
    expect(regions.map((region) => region.class)).toEqual(["panel", "fuse", "ring", "wedge", "pair", "spot"]);
    expect(regions).toMatchObject(nearly(drawn.whole));
  });

  test("beside a mask's classes", () => {
    const regions = measureRegions(recordedFrame, mapOf(...numpy.mask), { ...options, rois });
    expect(regions).toMatchObject(nearly([...numpy.whole, ...drawn.whole]));
  });

  test("above a threshold inside each shape, against a reference that stays whole", () => {
    const regions = measureRegions(recordedFrame, undefined, {
      ...options,
      rois,
      above: 30,
      reference: "panel",
    });
    expect(regions.slice(0, 5)).toMatchObject(nearly(drawn.above30));
    const [[panel, fuse], [, hot]] = [drawn.whole, drawn.above30];
    const share = hot.pixels / (fuse.pixels + fuse.leftOut);
    expect(regions[1]).toMatchObject(
      nearly({ share, difference: hot.mean - panel.mean, maxDifference: hot.max - panel.max }),
    );
  });

  test("between two thresholds in the whole frame", () => {
    expect(measureRegions(recordedFrame, undefined, { ...options, above: 29, below: 31 })).toMatchObject([
      { ...nearly(drawn.frameBetween29And31), class: "between 29 and 31" },
    ]);
  });

  test("on an ellipse, and along a line as scikit-image draws it", () => {
    const ellipse = { ...box("e", 6.1, 8.1, 34.3, 26.7), kind: "ellipse" };
    const line = { ...box("l", 3.2, 30.9, 43.5, 8.1), kind: "line" };
    const regions = measureRegions(recordedFrame, undefined, { ...options, rois: [ellipse, line] });
    expect(regions[0]).toMatchObject(nearly(drawn.ellipse));
    expect(regions[1].profile.map(({ value }) => value)).toEqual(drawn.profile);
    expect(profileRows(regions[1]).at(-1).slice(0, 5)).toEqual([
      "l",
      null,
      expect.closeTo(Math.hypot(40, 22), 4),
      43,
      8,
    ]);
  });
});

describe("ImageJ", () => {
  const bytesOf = ({ file }) => Buffer.from(file, "base64");

  test.each(imagej.rois)("$name holds the pixels that ImageJ measures", (recorded) => {
    const [roi] = parseRois(bytesOf(recorded)).rois;
    const pixels = shapeRuns(roi, imagej).flatMap(({ y, start, end }) =>
      Array.from({ length: end - start }, (_, i) => y * imagej.width + start + i),
    );
    expect([roi.name, pixels]).toEqual([recorded.name, recorded.pixels]);
  });

  test("a RoiSet.zip keeps its order, and other files in it are passed over", () => {
    const [a, b] = imagej.rois;
    const zip = zipSync({
      "9.roi": bytesOf(a),
      "1.roi": bytesOf(b),
      "__MACOSX/._1.roi": strToU8("x"),
      "a.txt": strToU8("x"),
    });
    expect(parseRois(zip).rois.map(({ name }) => name)).toEqual([a.name, b.name]);
    expect(() => parseRois(zip.subarray(0, 90))).toThrow(withCode("bad-annotations"));
  });

  test("a damaged file is read or refused, and never crashes", () => {
    const check = (recorded, at, byte, cut) => {
      const bytes = bytesOf(recorded);
      bytes[4 + (at % 76)] = byte;
      try {
        shapeRuns(parseRois(bytes.subarray(0, bytes.length - cut)).rois[0], imagej);
      } catch (error) {
        expect(error).toEqual(withCode("bad-annotations"));
      }
    };
    fc.assert(
      fc.property(fc.constantFrom(...imagej.rois), fc.nat(), fc.nat(255), fc.constantFrom(0, 0, 70), check),
      { seed: 4, numRuns: 500 },
    );
  });
});

describe("GeoJSON", () => {
  const namesOf = (properties, options?) =>
    place(
      properties.map((each) => feature(each)),
      options,
    ).map(({ name }) => name);

  test("a feature is named by a usual property, by one that tells all apart, or as asked", () => {
    const plots = ["A1", "A2"].map((plot, row) => ({ image: "x", row, plot }));
    expect(namesOf(plots)).toEqual(["A1", "A2"]);
    expect(namesOf(plots, { roiName: "row" })).toEqual(["0", "1"]);
    expect(namesOf([{ NAME: "ear" }, {}])).toEqual(["ear", "region 2"]);
    expect(namesOf([{ classification: { name: "tumour" } }])).toEqual(["tumour"]);
    expect(() => namesOf(plots, { roiName: "plots" })).toThrow(/"image", "row", "plot"/);
  });

  test("negative y, as QGIS writes it for a plain raster, counts downwards", () => {
    expect(place(feature({}, [3.5, -7.5]))[0].points).toEqual([[3.5, 7.5]]);
  });

  test.each([
    [
      "metres",
      [
        [500_100, 5_200_100],
        [500_200, 5_200_200],
      ],
    ],
    [
      "degrees",
      [
        [6.2371, 26.3912],
        [6.2375, 26.3915],
      ],
    ],
  ])("coordinates in %s are refused on a frame that is no map", (_, points) => {
    expect(() => place(points.map((point) => feature({}, point)))).toThrow(withCode("rois-outside"));
  });

  test("a broken geometry is refused", () => {
    expect(() => place(feature({}, [1, "x"]))).toThrow(withCode("bad-annotations"));
  });
});

test("drawn regions that are saved as LabelMe read back as the same pixels", () => {
  const rois = [
    ...place(numpy.drawn.geojson),
    box("b", 1, 2, 7, 9),
    { ...box("l", 1, 2, 7, 9), kind: "line" },
    { ...box("e", 1, 2, 17, 9), kind: "ellipse" },
  ];
  const pixelsOf = (all) => all.map((roi) => [roi.name, shapeRuns(roi, recordedFrame)]);
  expect(pixelsOf(place(JSON.parse(formatRois(rois, recordedFrame))))).toEqual(pixelsOf(rois));
});

describe("on a row of pixels", () => {
  const frame = frameOf({ width: 6, height: 1 }, [30.1, 31, 20, 35, 36, 37]);
  const summary = (regions) => regions.map((region) => [region.class, region.part, region.pixels]);

  test("a pixel at the threshold is not past it, and the mask is what is left", () => {
    expect(rowsOf(measureFrame(frame, undefined, { above: 30.1 }).mask)).toEqual(["010111"]);
    expect(rowsOf(measureFrame(frame, undefined, { above: 30.1, minPixels: 2 }).mask)).toEqual(["000111"]);
    expect(rowsOf(measureFrame(frame, mapOf("112220"), { below: 35 }).mask)).toEqual(["112000"]);
    expect(() => measureFrame(frame, undefined, { above: 40, below: 10 })).toThrow(withCode("bad-option"));
  });

  test("a line from far outside has the frame's pixels in its own direction", () => {
    const profileOf = (from, to) =>
      measureRegions(frame, undefined, {
        rois: [{ ...box("l", from, 0, to, 0), kind: "line" }],
      })[0].profile.map(({ x }) => x);
    expect([profileOf(-9e8, 9e8), profileOf(9e8, -9e8)]).toEqual([
      [0, 1, 2, 3, 4, 5],
      [5, 4, 3, 2, 1, 0],
    ]);
  });

  test("shapes of one name each have a row, and only a threshold splits one", () => {
    const rois = [box("a", 0, 0, 6, 1), box("b", 0, 0, 2, 1), box("b", 3, 0, 4, 1)];
    expect(summary(measureRegions(frame, undefined, { rois, split: true }))).toEqual([
      ["a", undefined, 6],
      ["b", 1, 2],
      ["b", 2, 1],
    ]);
    expect(summary(measureRegions(frame, undefined, { rois: [rois[0]], split: true, above: 25 }))).toEqual([
      ["a", 1, 2],
      ["a", 2, 3],
    ]);
  });

  test("objects that touch stay apart, keep their numbers, and are written again", () => {
    const labels = decodeInstances(pngOf([[300, 300, 7, 0, 7, 9]], { depth: 16 }));
    expect(summary(measureRegions(frame, labels))).toEqual([["class 1", undefined, 5]]);
    const { regions, runs } = measureFrame(frame, labels, { instances: true, minPixels: 2 });
    expect(regions).toMatchObject([
      { part: 7, mean: 28, count: 2 },
      { part: 300, pixels: 2, count: 2 },
    ]);
    expect([...decodeInstances(encodeInstances(objectMap(frame, regions, runs))).objects]).toEqual([
      300, 300, 7, 0, 7, 0,
    ]);
  });

  test("a blackbody shifts the frame by its own error, and only degrees", () => {
    const rois = [box("plate", 3, 0, 6, 1)];
    const corrected = correctByBlackbody(frame, rois, { roi: "plate", temperature: 35.5 });
    expect([corrected.offset, corrected.frame.values[2], frame.values[2]]).toEqual([-0.5, 19.5, 20]);
    expect(() => correctByBlackbody(frame, rois, { roi: "plat", temperature: 35 })).toThrow(
      /Choose from: "plate"/,
    );
    expect(() =>
      correctByBlackbody({ ...frame, unit: "relative" }, rois, { roi: "plate", temperature: 35 }),
    ).toThrow(withCode("bad-blackbody"));
  });

  test("a drawn region may have its own frame, is marked if clipped, and has an area on a map", () => {
    const rois = [box("a", 0, 0, 3, 1), box("b", 3, 0, 6, 1)];
    const options = {
      rois,
      pixelArea: 0.25,
      roiFrames: new Map([["a", frameOf(frame, [1, 2, 3, 4, 5, 6])]]),
    };
    const [a, b] = measureRegions({ ...frame, limits: [-20, 37] }, undefined, options);
    expect([a.mean, a.clipped, b.clipped]).toEqual([2, undefined, true]);
    const { columns, cells } = regionTable(options);
    expect([cells(b)[columns.indexOf("area_m2")], cells(b)[columns.indexOf("shape")]]).toEqual([0.75, "box"]);
  });
});

test("a raster that is read in bands gives what the whole frame gives, also for a region too large to keep", async () => {
  const size = { width: 1500, height: 1500 };
  const values = new Float32Array(size.width * size.height).map((_, i) =>
    i % 97 === 0 ? Number.NaN : 12 * Math.sin(i) + (i % 7),
  );
  const frame = { ...size, values, unit: "celsius" };
  const window = async ({ left, top, width, height }) => {
    const part = new Float32Array(width * height);
    for (let y = 0; y < height; y++)
      part.set(values.subarray((top + y) * size.width + left).subarray(0, width), y * width);
    return { values: part };
  };
  const rois = [
    box("all", 1, 0, 1500, 1500),
    box("across bands", 700, 500, 730, 1100),
    { ...box("line", 5, 1400, 900, 3), kind: "line" },
    box("outside", -9, -9, -1, -1),
  ];
  for (const options of [
    { rois, reference: "line" },
    { rois: rois.slice(1), above: 17.5, split: true },
  ]) {
    const { regions } = await measureRaster({ ...size, unit: "celsius", window }, undefined, options);
    expect(regions).toEqual(nearly(measureRegions(frame, undefined, options), 8));
  }
});
