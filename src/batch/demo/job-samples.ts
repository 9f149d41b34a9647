import { rmSync } from "node:fs";
import { type Random, seededRandom, standardNormal, uniform } from "../../core/random.js";
import { formatCsv } from "../../io/cells/write-cells.js";
import {
  encodeInstances,
  encodeLabels,
  formatRois,
  type Roi,
  type Shape,
  shapeRuns,
} from "../../labels/index.js";
import { renderFrame } from "../../plot/overlay/render.js";
import { encodeFrameTiff, type Frame } from "../../thermal/index.js";
import type { Contents } from "../files/atomic-file.js";
import { openOutputFolder, stagingPath, writeInto } from "../files/output-folder.js";
import { readBytes } from "../files/read-file.js";
import { writeFilm } from "../video/index.js";
import { FIELD_PLACE, formatPlots, simulateField } from "./simulated-field.js";

/** Small simulated studies, one for each page of docs/jobs. Their true temperatures are the numbers in this file. */
const SAMPLES = {
  vehicles,
  inspection,
  "animal-study": animalStudy,
  video,
  threshold,
  "crop-plots": cropPlots,
};

export type Job = keyof typeof SAMPLES;

const SIZE = { width: 160, height: 120 };
const NOISE_DEGREES = 0.1;

interface SampleFolder {
  readonly random: Random;
  write(name: string, contents: Contents): void;
  /** A path for a file that another program writes. */
  readonly draft: string;
}

/** A shape of one temperature. Later ones cover earlier ones. */
type Body = readonly [shape: Shape, degrees: number];

/** Writes a job's simulated files to a folder, and gives the names of those at its top. */
export async function writeJobSample(job: Job, path: string): Promise<string[]> {
  const folder = openOutputFolder(path);
  const names = new Set<string>();
  const write = (name: string, contents: Contents) => {
    writeInto(folder, name, contents);
    names.add(name.replace(/\/.*/, "/"));
  };
  await SAMPLES[job]({ random: seededRandom(1), write, draft: stagingPath(path, "draft") });
  return [...names];
}

/** Car parks from above, in which some cars touch, and a warm roof that is no car. */
function vehicles({ random, write }: SampleFolder): void {
  const truth = [["file", "cars"]];
  for (let image = 1; image <= 14; image++) {
    const left = uniform(random, 10, 30);
    const bays = Array.from({ length: 16 }, (_, bay) =>
      box(left + 11 * (bay % 8), 15 + 35 * Math.floor(bay / 8), 11, 22),
    );
    const cars = bays.filter(() => random() < 0.5);
    const roof: Body = [box(uniform(random, 10, 90), 88, 55, 24), 27];
    const bodies = cars.flatMap((car): Body[] => {
      const [[x, y]] = car.points;
      return [
        [car, 19],
        [box(x + 1, y + 1, 9, 20), uniform(random, 25, 29)],
        [box(x + 2, y + 6, 7, 4), 15],
      ];
    });
    const isLabelled = image <= 8;
    write(
      `${isLabelled ? "labelled" : "flight"}/${image}.tif`,
      encodeFrameTiff(scene(random, 12, [roof, ...bodies])),
    );
    if (isLabelled) write(`cars/${image}.png`, encodeInstances({ ...SIZE, objects: numbered(cars) }));
    else truth.push([`${image}.tif`, `${cars.length}`]);
  }
  write("cars/classes.txt", "0 background\n1 car\n");
  write("true-counts.csv", formatCsv(truth));
}

/** Three fuses in each of three cabinets. In the second, L2 is 24 °C warmer than L1. */
function inspection({ random, write }: SampleFolder): void {
  const log = [["file", "cabinet", "load_a"]];
  for (const [place, cabinet] of ["Pumps", "Compressor", "Lighting"].entries()) {
    const left = 20 + 8 * place;
    const fuses = [0, 1, 2].map(
      (phase): Roi => ({ ...box(left + 38 * phase, 30, 24, 60), name: `L${phase + 1}` }),
    );
    const heats = [35, place === 1 ? 59 : 36, 34];
    const name = `IR_000${place + 1}`;
    const cable: Roi = {
      kind: "line",
      points: [
        [10, 60],
        [150, 60],
      ],
      name: "across",
    };
    write(
      `images/${name}.tif`,
      encodeFrameTiff(
        scene(
          random,
          24,
          fuses.map((fuse, phase) => [fuse, heats[phase]]),
        ),
      ),
    );
    write(`boxes/${name}.json`, formatRois([...fuses, cable], SIZE));
    log.push([name, cabinet, `${40 + 15 * place}`]);
  }
  write("log.csv", formatCsv(log));
}

/** Udders on four days, beside a plate at 35 °C, through a camera that drifts. Untreated ones warm by 0.5 °C a day. */
function animalStudy({ random, write }: SampleFolder): void {
  const plate: Roi = { ...box(4, 4, 16, 16), name: "plate" };
  const animals = ["cow1", "cow2", "cow3", "cow4"].map((animal, place) => [
    animal,
    place % 2 ? "drug" : "placebo",
  ]);
  for (const [animal, treatment] of animals) {
    for (let day = 1; day <= 4; day++) {
      const [x, y] = [uniform(random, 55, 70), uniform(random, 35, 50)];
      const udder: Shape = { ...box(x, y, 50, 42), kind: "ellipse" };
      const legs = [x - 24, x + 58].map((left): Body => [box(left, 0, 16, 120), 35]);
      const degrees = 35 + (treatment === "placebo" ? 0.5 * (day - 1) : 0);
      const drift = uniform(random, -1.5, 1.5);
      const bodies: Body[] = [[box(x - 24, 0, 98, y + 4), 30], ...legs, [udder, degrees], [plate, 35]];
      const frame = scene(
        random,
        15 + drift,
        bodies.map(([shape, heat]) => [shape, heat + drift]),
      );
      write(`study/${animal}/day${day}.tif`, encodeFrameTiff({ ...frame, time: `2024-05-0${day}T07:30:00` }));
      const indexes = Uint8Array.from(numbered([udder]));
      if (day <= 2) write(`labels/${animal}/day${day}.png`, encodeLabels({ ...SIZE, indexes }));
    }
  }
  write("labels/classes.txt", "0 background\n1 udder\n");
  write("plate.json", formatRois([plate], SIZE));
  write("animals.csv", formatCsv([["animal", "treatment"], ...animals]));
}

/** Two cups that cool from 70 °C towards the room's 22, filmed in the iron palette from 20 to 80 °C. */
async function video({ random, write, draft }: SampleFolder): Promise<void> {
  const cup = (left: number, name: string): Roi => ({ ...box(left, 40, 40, 40), kind: "ellipse", name });
  const [steel, china] = [cup(25, "steel"), cup(95, "china")];
  write("cups.json", formatRois([steel, china, { kind: "spot", points: [[80, 105]], name: "table" }], SIZE));
  const pictures = Array.from({ length: 40 }, (_, index) => {
    const cooled = (timeConstant: number) => 22 + 48 * Math.exp(-index / 5 / timeConstant);
    const frame = scene(random, 22, [
      [steel, cooled(4)],
      [china, cooled(12)],
    ]);
    return renderFrame(frame, { bare: true, range: [20, 80] });
  });
  await writeFilm(draft, pictures, { framesPerSecond: 5 });
  write("cooling.mp4", readBytes(draft));
  rmSync(draft);
}

/** Two solar panels at 40 °C. The left one has 0 to 3 cells at 65 °C, and the sensor has one pixel that reads 90. */
function threshold({ random, write }: SampleFolder): void {
  const panels = ["left", "right"].map((name, side): Roi => ({ ...box(10 + 75 * side, 15, 65, 90), name }));
  for (let faults = 0; faults <= 3; faults++) {
    const cells = Array.from(
      { length: faults },
      (_, cell): Body => [box(18 + 16 * cell, 25 + 24 * cell, 8, 8), 65],
    );
    const bodies: Body[] = [...panels.map((panel): Body => [panel, 40]), ...cells, [box(120, 50, 1, 1), 90]];
    write(`panels/row${faults + 1}.tif`, encodeFrameTiff(scene(random, 25, bodies)));
  }
  write("panels.json", formatRois(panels, SIZE));
}

/** A mosaic, its plots, and labelled frames of other ground. */
async function cropPlots({ random, write }: SampleFolder): Promise<void> {
  const field = simulateField({ width: 960, height: 640 }, random);
  write("mosaic.tif", encodeFrameTiff(field.frame, { georeference: FIELD_PLACE }));
  write("plots.geojson", await formatPlots(field, { inDegrees: true }));
  write("labels/classes.txt", "0 background\n1 plot\n");
  for (const number of [1, 2, 3, 4]) {
    const { frame, labels } = simulateField({ width: 256, height: 192 }, random);
    write(`frames/${number}.tif`, encodeFrameTiff(frame));
    write(`labels/${number}.png`, encodeLabels(labels));
  }
}

function box(x: number, y: number, width: number, height: number) {
  return {
    kind: "box",
    points: [
      [x, y],
      [x + width, y + height],
    ],
  } satisfies Shape;
}

/** For each pixel, the number of the last shape that covers it, from 1. */
function numbered(shapes: readonly Shape[]): Uint16Array {
  const numbers = new Uint16Array(SIZE.width * SIZE.height);
  for (const [place, shape] of shapes.entries())
    for (const { y, start, end } of shapeRuns(shape, SIZE))
      numbers.fill(place + 1, y * SIZE.width + start, y * SIZE.width + end);
  return numbers;
}

function scene(random: Random, ground: number, bodies: readonly Body[]): Frame {
  const degrees = [ground, ...bodies.map(([, heat]) => heat)];
  const numbers = numbered(bodies.map(([shape]) => shape));
  const values = Float32Array.from(
    numbers,
    (number) => degrees[number] + NOISE_DEGREES * standardNormal(random),
  );
  return { ...SIZE, values, unit: "celsius" };
}
