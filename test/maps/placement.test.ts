import { expect, test } from "vitest";
import { toPixels } from "../../src/batch/maps/index.js";
import { crsName, groundArea } from "../../src/batch/maps/placement.js";

const projected = (code) => ({ GTModelTypeGeoKey: 1, ProjectedCSTypeGeoKey: code });
const GEOGRAPHIC = { GTModelTypeGeoKey: 2, GeographicTypeGeoKey: 4326 };

/** 1,000 × 1,000 pixels, with (x, y) in the middle. */
function mapAround([x, y], keys, pixel = 1) {
  return {
    width: 1000,
    height: 1000,
    georeference: { keys, transform: [x - 500 * pixel, pixel, 0, y + 500 * pixel, 0, -pixel] },
  };
}

async function place(map, point, crs) {
  const move = await toPixels(map, { crs, bounds: [...point, ...point] });
  return move?.(point);
}

// From `gdaltransform -s_srs EPSG:4326 -t_srs EPSG:CODE`, GDAL 3.6.2.
test.each([
  [32632, [8.6, 47.4], [469817.49, 5249693.77]],
  [25832, [8.6, 47.4], [469817.49, 5249693.77]],
  [2056, [8.6, 47.4], [2687668.37, 1250557.19]],
  [27700, [-1, 52], [468748.56, 233978.34]],
  [28992, [5, 52], [128410.09, 445806.51]],
  [2100, [23.7, 38], [473511.08, 4205569.56]],
  [2263, [-74, 40.7], [984250.0, 194305.34]],
  [3857, [8, 47], [890555.93, 5942074.07]],
  [7855, [147, -35], [500000.0, 6126956.94]],
  [2193, [175, -40], [1770725.49, 5570327.03]],
  [2053, [29.2, -26], [-20023.57, 2876849.89]],
])(
  "longitude and latitude land within half a unit of GDAL's place in EPSG:%i",
  async (code, degrees, expected) => {
    const [column, row] = await place(mapAround(expected, projected(code)), degrees);
    expect(Math.hypot(column - 500, row - 500)).toBeLessThan(0.5);
  },
);

const UTM = mapAround([500_000, 0], projected(32_632));

test.each([
  ["the map's system by name", [500_100, 100], "urn:ogc:def:crs:EPSG::32632", [600, 400]],
  ["the map's system with no name", [500_100, 100], undefined, [600, 400]],
  ["the map's system under a wrong name", [500_100, 100], "urn:ogc:def:crs:OGC:1.3:CRS84", [600, 400]],
  // Zone 32 has its middle at 9° east, and its southern twin counts from 10,000 km.
  ["degrees", [9, 0], "urn:ogc:def:crs:OGC:1.3:CRS84", [500, 500]],
  ["another system", [500_000, 9_999_900], "EPSG:32732", [500, 600]],
])("regions may be in %s", async (_, point, crs, expected) => {
  expect(await place(UTM, point, crs)).toEqual(expected.map((value) => expect.closeTo(value, 3)));
});

test("regions in pixels are left alone, also where they could be degrees", async () => {
  expect(await toPixels(UTM, { bounds: [20, 10, 60, 50] })).toBeUndefined();
  expect(await toPixels(UTM, { bounds: [200, -600, 400, -500] })).toBeUndefined();
});

test("a turned map is undone", async () => {
  const georeference = { keys: projected(32_632), transform: [1000, 0.6, 0.8, 2000, 0.8, -0.6] };
  const [column, row] = await place({ width: 99, height: 99, georeference }, [1022, 1996]);
  expect([column, row]).toEqual([expect.closeTo(10, 9), expect.closeTo(20, 9)]);
});

test.each([
  [
    "a datum whose shift needs a grid",
    mapAround([500_000, 4_649_566], projected(26_715)),
    [-93, 42],
    undefined,
  ],
  ["a map with no system", mapAround([5000, 5000], {}), [9, 47], undefined],
  ["an unknown code", UTM, [1, 1], "EPSG:1"],
  ["an unknown name", UTM, [1, 1], "site grid"],
])("%s is refused, not guessed", (_, map, point, crs) =>
  expect(place(map, point, crs)).rejects.toMatchObject({ code: "unknown-crs" }),
);

test.each([
  ["metres", mapAround([500_000, 5e6], projected(32_632), 0.05), 0.0025],
  ["US survey feet", mapAround([1e6, 2e5], projected(2263), 2), (2400 / 3937) ** 2],
  ["a local grid in metres", mapAround([0, 0], { ProjLinearUnitsGeoKey: 9001 }, 3), 9],
  // At 60°, a degree of WGS 84 is 55,800 m wide and 111,412 m high.
  ["degrees", mapAround([10, 60], GEOGRAPHIC, 1e-6), 0.0558 * 0.111412],
  // Web Mercator has 111,319.5 units to a degree of longitude, and 1/cos 60° as many to one of latitude.
  ["Web Mercator", mapAround([0, 8_399_737.9], projected(3857)), (55_800 * 111_412) / (2 * 111_319.5 ** 2)],
])("a pixel's area is that on the ground in %s", async (_, { georeference }, expected) => {
  expect((await groundArea(georeference))([500, 500]) / expected).toBeCloseTo(1, 4);
});

test("a map that names no unit has no areas and no system", async () => {
  const { georeference } = mapAround([0, 0], {});
  expect([await groundArea(georeference), crsName(georeference)]).toEqual([undefined, undefined]);
});
