import { type Random, standardNormal, uniform } from "../../core/random.js";
import type { LabelMap, Size } from "../../labels/index.js";
import { paintRuns } from "../../labels/runs.js";
import { shapeRuns, type Vertex } from "../../labels/shapes.js";
import type { Frame, Georeference } from "../../thermal/index.js";
import { pixelsToMap } from "../maps/placement.js";
import { LONGITUDE_LATITUDE, reprojection, systemOfCode } from "../maps/projections.js";

export interface SimulatedField {
  readonly frame: Frame;
  readonly labels: LabelMap;
  /** With their corners in pixels, and their true temperatures. */
  readonly plots: readonly { readonly name: string; readonly corners: Vertex[]; readonly degrees: number }[];
}

/** UTM zone 32 north. */
const CODE = 32_632;

/** With pixels of 10 cm. */
export const FIELD_PLACE: Georeference = {
  transform: [476_000, 0.1, 0, 5_255_000, 0, -0.1],
  keys: { GTModelTypeGeoKey: 1, ProjectedCSTypeGeoKey: CODE },
  // A header for two keys, and then those two.
  tags: { directory: [1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, CODE], numbers: [], text: "" },
};

/** Each plot lies a little turned in a bay of this many pixels. */
export const BAY = { width: 32, height: 64 };
const NOISE_DEGREES = 0.3;

/** Trial plots at 22 to 27 °C on soil that is warmer, but unevenly so. */
export function simulateField({ width, height }: Size, random: Random): SimulatedField {
  const labels = { width, height, indexes: new Uint8Array(width * height) };
  const values = new Float32Array(width * height);
  const phase = uniform(random, 0, 2 * Math.PI);
  for (let i = 0; i < values.length; i++)
    values[i] = 33 + 2 * Math.sin((i % width) / 70 + phase) * Math.cos(i / width / 90);
  const plots = [];
  for (let row = 0; row < Math.floor(height / BAY.height); row++) {
    for (let column = 0; column < Math.floor(width / BAY.width); column++) {
      const corners = plotAt((column + 0.5) * BAY.width, (row + 0.5) * BAY.height, random);
      const degrees = uniform(random, 22, 27);
      const runs = shapeRuns({ kind: "polygon", points: corners }, labels);
      paintRuns(labels, runs, 1);
      for (const { y, start, end } of runs) values.fill(degrees, y * width + start, y * width + end);
      plots.push({ name: `R${row + 1}-C${column + 1}`, corners, degrees });
    }
  }
  for (let i = 0; i < values.length; i++) values[i] += NOISE_DEGREES * standardNormal(random);
  return { frame: { width, height, values, unit: "celsius" }, labels, plots };
}

function plotAt(x: number, y: number, random: Random): Vertex[] {
  const angle = uniform(random, -0.08, 0.08);
  const shift = uniform(random, -2, 2);
  const corners = [
    [-9, -24],
    [9, -24],
    [9, 24],
    [-9, 24],
  ];
  return corners.map(([across, down]) => [
    x + shift + across * Math.cos(angle) - down * Math.sin(angle),
    y + shift + across * Math.sin(angle) + down * Math.cos(angle),
  ]);
}

/** The plots as GeoJSON, in longitude and latitude or else in the map's coordinates. */
export async function formatPlots(
  { plots }: SimulatedField,
  { inDegrees }: { inDegrees: boolean },
): Promise<string> {
  const toMap = pixelsToMap(FIELD_PLACE);
  const system = systemOfCode(CODE) ?? LONGITUDE_LATITUDE;
  const project = await reprojection(system, inDegrees ? LONGITUDE_LATITUDE : system);
  const features = plots.map(({ name, corners, degrees }) => ({
    type: "Feature",
    properties: { plot: name, true_mean: Number(degrees.toFixed(2)) },
    geometry: {
      type: "Polygon",
      coordinates: [[...corners, corners[0]].map((corner) => project(toMap(corner)))],
    },
  }));
  const crs = inDegrees ? undefined : { type: "name", properties: { name: `EPSG:${CODE}` } };
  return JSON.stringify({ type: "FeatureCollection", crs, features });
}
