import { bisector } from "d3-array";
import type { Size } from "../labels/label-map.js";
import { boxOf, countPixels, type Run, type RunMask, type Runs } from "../labels/runs.js";
import type { Frame } from "../thermal/frame.js";
import { type Area, findAreas } from "./areas.js";
import { checkMeasureOptions, type MeasureOptions, wantedStatistics } from "./options.js";
import { LargeRanking } from "./order-statistics.js";
import { describeAreas, type Measurement } from "./region.js";
import {
  gather,
  noTotals,
  type Summary,
  scratchFor,
  squaredDeviations,
  summarize,
  summaryOf,
  type Totals,
  type WantedStatistics,
  type Window,
} from "./statistics.js";
import { hasThreshold, pastThreshold } from "./threshold.js";

/** An image that is read a box at a time, as an opened GeoTIFF is. */
export interface WindowedImage extends Size, Pick<Frame, "unit" | "time"> {
  window(box: Size & { readonly left: number; readonly top: number }): Promise<Pick<Frame, "values">>;
}

/** 512 is a multiple of the usual heights of tiles, so none is decoded twice. A very wide map saves memory instead. */
const bandRows = ({ width }: Size) => (width > 16_384 ? 256 : 512);
/** A larger region's values are not kept, and its rows are read twice. */
const MOST_KEPT_VALUES = 2 ** 21;

const firstRunFrom = bisector((run: Run) => run.y).left;

/** `measureFrame` for an image too large for memory. It is read in bands, and only where there are regions. */
export async function measureRaster(
  image: WindowedImage,
  mask: RunMask | undefined,
  options: Omit<MeasureOptions, "classFrames" | "roiFrames"> = {},
): Promise<Measurement> {
  checkMeasureOptions(options);
  const past = hasThreshold(options) ? await rasterPastThreshold(image, options) : undefined;
  const plan = findAreas(image, mask, options, () => past);
  const wanted = wantedStatistics(options);
  const areas = plan.reference ? [...plan.areas, plan.reference] : plan.areas;
  const summaries = new Map<Area, Summary>();
  const profiles = new Map<Area, number[]>();
  const readers: Reader[] = [];
  const rereaders: Reader[] = [];
  for (const area of areas) {
    const done = (summary: Summary) => summaries.set(area, summary);
    if (countPixels(area.core) <= MOST_KEPT_VALUES) readers.push(keepingReader(area.core, wanted, done));
    else readers.push(largeReader(area.core, wanted, done, (again) => rereaders.push(again)));
    if (area.line) readers.push(profileReader(area.line, (profile) => profiles.set(area, profile)));
  }
  await readBands(image, readers.splice(0));
  await readBands(image, rereaders);
  const read = (area: Area) => ({
    pixels: 0,
    ...summaries.get(area),
    frame: image,
    profile: profiles.get(area),
  });
  return describeAreas(plan, read, options);
}

async function rasterPastThreshold(image: WindowedImage, options: MeasureOptions): Promise<Runs> {
  const bands: Runs[] = [];
  const rows = bandRows(image);
  for (let y = 0; y < image.height; y += rows)
    bands.push(pastThreshold(await readWindow(image, 0, y, image.width, y + rows), options));
  return bands.flat();
}

/** Is shown its runs a band at a time, from the top. */
interface Reader {
  readonly runs: Runs;
  read(window: Window, runs: Runs): void;
  finish(): void;
}

async function readBands(image: WindowedImage, readers: readonly Reader[]): Promise<void> {
  const rows = bandRows(image);
  // Each reader waits at the band of its next run.
  const waiting: Reader[][] = Array.from({ length: Math.ceil(image.height / rows) }, () => []);
  const queue = (reader: Reader, next?: Run) => next && waiting[Math.floor(next.y / rows)].push(reader);
  for (const reader of readers) queue(reader, reader.runs[0]);
  for (const [band, due] of waiting.entries()) {
    if (due.length === 0) continue;
    const pieces = due.splice(0).map((reader): [Reader, Runs] => {
      const [first, end] = [band, band + 1].map((edge) => firstRunFrom(reader.runs, edge * rows));
      queue(reader, reader.runs[end]);
      return [reader, reader.runs.slice(first, end)];
    });
    const boxes = pieces.map(([, runs]) => boxOf(runs));
    const left = boxes.reduce((least, { x }) => Math.min(least, x), image.width);
    const right = boxes.reduce((most, { x, width }) => Math.max(most, x + width), 0);
    const window = await readWindow(image, left, band * rows, right, (band + 1) * rows);
    for (const [reader, runs] of pieces) {
      reader.read(window, runs);
      if (runs.at(-1) === reader.runs.at(-1)) reader.finish();
    }
  }
}

async function readWindow(
  image: WindowedImage,
  left: number,
  top: number,
  right: number,
  bottom: number,
): Promise<Window> {
  const size = { width: right - left, height: Math.min(bottom, image.height) - top };
  const { values } = await image.window({ left, top, ...size });
  return { x: left, y: top, ...size, values };
}

function keepingReader(runs: Runs, wanted: WantedStatistics, done: (summary: Summary) => void): Reader {
  let kept: { values: Float32Array; totals: Totals } | undefined;
  return {
    runs,
    read(window, piece) {
      const room = () =>
        piece.length === runs.length ? scratchFor(runs) : new Float32Array(countPixels(runs));
      kept ??= { values: room(), totals: noTotals() };
      gather(window, piece, kept.totals, kept.values, kept.totals.count);
    },
    finish() {
      if (kept) done(summarize(kept.values.subarray(0, kept.totals.count), kept.totals, wanted));
      kept = undefined;
    },
  };
}

/** The first pass over a large region. When it is finished, `again` is given the second. */
function largeReader(
  runs: Runs,
  wanted: WantedStatistics,
  done: (summary: Summary) => void,
  again: (reader: Reader) => void,
): Reader {
  const totals = noTotals();
  const ranking = new LargeRanking();
  const valuesOf = (window: Window, piece: Runs, sums = noTotals()) =>
    gather(window, piece, sums, scratchFor(piece));
  let squares = 0;
  const second: Reader = {
    runs,
    read(window, piece) {
      const values = valuesOf(window, piece);
      ranking.secondPass(values);
      squares += squaredDeviations(values, totals.sum / totals.count);
    },
    finish: () => done(summaryOf(totals, ranking, squares, wanted)),
  };
  return {
    runs,
    read: (window, piece) => ranking.firstPass(valuesOf(window, piece, totals)),
    finish() {
      if (totals.count === 0) return;
      summaryOf(totals, ranking.dryRun(), 0, wanted);
      again(second);
    },
  };
}

function profileReader(line: NonNullable<Area["line"]>, done: (profile: number[]) => void): Reader {
  const profile = line.map(() => Number.NaN);
  return {
    runs: line.map(({ x, y }) => ({ y, start: x, end: x + 1 })).sort((a, b) => a.y - b.y),
    read({ x: left, y: top, width, height, values }) {
      for (const [i, { x, y }] of line.entries())
        if (y >= top && y < top + height) profile[i] = values[(y - top) * width + x - left];
    },
    finish: () => done(profile),
  };
}
