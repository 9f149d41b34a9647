import { classColor } from "../../labels/index.js";
import type { Region } from "../../regions/index.js";
import { type Figure, htmlFigure } from "../figure.js";
import { regionTitle, UNIT_NAMES } from "../format-regions.js";
import { type Html, html } from "../html.js";
import { addPoint, type Curve, createCurve } from "./curve.js";
import type { ClassInFrame, ReportFrame } from "./input.js";

const MOST_CHARTS = 48;
const MOST_LINES = 8;
/** More parts than this are a crowd, which gets one line for all. */
const MOST_PARTS = 4;

/** The means of a class, or of one of its parts. */
interface Line extends Pick<Region, "class" | "classIndex" | "part"> {
  readonly byOrder: Curve;
  readonly byTime: Curve;
  found: number;
}

/** One video, one named series, or all other single images. Degrees and relative levels never share one. */
interface Timeline {
  readonly title: string;
  readonly isVideo: boolean;
  readonly unit: Region["unit"];
  readonly lines: Map<string, Line>;
  frames: number;
  timed: number;
  /** Whether the times are those of a clock, and not only counted from a video's start. */
  hasClock: boolean;
  earliest: number;
  latest: number;
}

export interface Timelines {
  readonly charts: Map<string, Timeline>;
  /** Whether a series or a region found no room. */
  incomplete: boolean;
}

export function addToTimelines(
  timelines: Timelines,
  frame: ReportFrame,
  classes: readonly ClassInFrame[],
): void {
  if (classes.length === 0) return;
  const { unit, time = frame.time } = frame.regions[0];
  const isVideo = frame.frame !== undefined;
  const title = isVideo ? frame.file : (frame.series ?? "Single images");
  const key = `${unit} ${isVideo} ${title}`;
  if (!timelines.charts.has(key) && timelines.charts.size < MOST_CHARTS) {
    const span = { earliest: Infinity, latest: -Infinity, hasClock: time !== undefined };
    timelines.charts.set(key, { title, isVideo, unit, lines: new Map(), frames: 0, timed: 0, ...span });
  }
  const chart = timelines.charts.get(key);
  const milliseconds =
    time === undefined ? Math.round(1000 * (frame.seconds ?? Number.NaN)) : clockTime(time);
  if (!chart || !addFrame(chart, frame.frame ?? chart.frames + 1, milliseconds, classes))
    timelines.incomplete = true;
}

/** The time on the camera's clock, as if that were UTC, so that the chart is the same in every time zone. */
function clockTime(time: string): number {
  return Date.parse(`${time.replace(/(?<=:\d\d(\.\d+)?)(Z|[+-]\d\d:?\d\d)$/, "")}Z`);
}

/** Returns whether every class has a line. */
function addFrame(
  chart: Timeline,
  position: number,
  time: number,
  classes: readonly ClassInFrame[],
): boolean {
  const found = classes.filter(({ mean }) => mean !== undefined);
  // Numbers that come from a file say nothing of which object is which in another file.
  const parts = found
    .flatMap(({ parts }) => (parts.length <= MOST_PARTS ? parts : []))
    .filter(
      ({ part, partIsFixed, drawn }) => part !== undefined && (chart.isVideo || !(partIsFixed || drawn)),
    );
  const keyOf = (region: ClassInFrame | Region) => `${"part" in region ? region.part : ""} ${region.class}`;
  const means = new Map([...found, ...parts].map((region) => [keyOf(region), region]));
  for (const [key, region] of means) {
    const part = "part" in region ? region.part : undefined;
    const ofItsKind = [...chart.lines.values()].filter(
      (line) => (line.part === undefined) === (part === undefined),
    );
    if (chart.lines.has(key) || ofItsKind.length === MOST_LINES) continue;
    const curves = { byOrder: createCurve(), byTime: createCurve() };
    chart.lines.set(key, { class: region.class, classIndex: region.classIndex, part, found: 0, ...curves });
  }
  for (const [key, line] of chart.lines) {
    const mean = means.get(key)?.mean;
    if (mean !== undefined) line.found++;
    addPoint(line.byOrder, position, mean);
    if (!Number.isNaN(time)) addPoint(line.byTime, time, mean);
  }
  chart.frames++;
  if (!Number.isNaN(time)) {
    chart.timed++;
    chart.earliest = Math.min(chart.earliest, time);
    chart.latest = Math.max(chart.latest, time);
  }
  return found.every((measured) => chart.lines.has(keyOf(measured)));
}

export async function timelinesSection({ charts, incomplete }: Timelines): Promise<Html | false> {
  const series = [...charts.values()].filter(({ frames, lines }) => frames > 1 && lines.size > 0);
  if (series.length === 0) return false;
  const width = series.length > 2 ? 270 : 990;
  const figures = await Promise.all(
    series.map((chart) => htmlFigure(figure(chart, width, sharedRange(chart, series)))),
  );
  const subject = series.every(({ unit }) => unit === "relative") ? "Level" : "Temperature";
  const inTime = series.some((chart) => chart.isVideo || isTimed(chart));
  return html`<h2>${subject} ${inTime ? "over time" : "through the series"}</h2><div class="figures">${figures}</div>
${incomplete && html`<p class="muted">At most ${MOST_CHARTS} series of ${MOST_LINES} regions are drawn. The table has them all.</p>`}`;
}

function isTimed({ timed, frames, earliest, latest }: Timeline): boolean {
  return timed === frames && latest > earliest;
}

/** A class's parts if they keep their numbers through most of the series, and else the class as a whole. */
function drawnLines({ lines, frames }: Timeline): Line[] {
  const lasting = [...lines.values()].filter(({ part, found }) => part !== undefined && found > frames / 2);
  const wholes = [...lines.values()].filter(
    (line) => line.part === undefined && !lasting.some((part) => part.class === line.class),
  );
  return [...wholes, ...lasting].sort((a, b) => a.classIndex - b.classIndex || (a.part ?? 0) - (b.part ?? 0));
}

/** Charts in degrees share their vertical axis, so that they can be compared by eye. */
function sharedRange(chart: Timeline, series: readonly Timeline[]): number[] {
  const alike = series.filter(
    (other) => other === chart || (other.unit === chart.unit && other.unit !== "relative"),
  );
  const buckets = alike.flatMap(drawnLines).flatMap(({ byOrder }) => [...byOrder.buckets.values()]);
  return buckets.reduce(
    ([low, high], bucket) => [Math.min(low, bucket.low), Math.max(high, bucket.high)],
    [Infinity, -Infinity],
  );
}

function figure(chart: Timeline, width: number, range: readonly number[]): Figure {
  const timed = isTimed(chart);
  const lines = drawnLines(chart);
  const place = (x: number) => (timed && chart.isVideo ? (x - chart.earliest) / 1000 : x);
  const points = lines.flatMap((line, number) =>
    Array.from((timed ? line.byTime : line.byOrder).buckets.values(), (bucket) => ({
      line: number,
      x: place(bucket.sumOfX / bucket.frames),
      ...(bucket.found > 0 && { mean: bucket.sum / bucket.found, low: bucket.low, high: bucket.high }),
    })),
  );
  const split = lines.some(({ part }) => part !== undefined);
  const colors = lines.map(({ classIndex }, number) => darker(classColor(split ? number + 1 : classIndex)));
  const key = lines.map(
    (line, i) => html`<span><i style="background:${colors[i]}"></i>${regionTitle(line)}</span> `,
  );
  const pooled = points.some(({ low, high }) => low !== high);
  const y = {
    type: "quantitative",
    scale: { domain: range, nice: true, zero: false },
    title: `Mean (${UNIT_NAMES[chart.unit]})`,
  };
  const scale = { domain: colors.map((_, line) => line), range: colors };
  const dots = { type: "circle", opacity: 1, size: chart.frames > 100 ? 5 : 30 };
  return {
    heading: chart.title,
    caption: [
      key,
      pooled && "Neighbouring frames are averaged; the band spans their lowest and highest means.",
    ],
    chart: {
      width,
      height: 200,
      data: { values: points },
      encoding: { x: timeAxis(chart), color: { field: "line", type: "nominal", scale, legend: null } },
      layer: [
        {
          mark: { type: "area", opacity: 0.18 },
          encoding: { y: { field: "low", ...y }, y2: { field: "high" } },
        },
        { mark: { type: "line", strokeWidth: 1.5 }, encoding: { y: { field: "mean", ...y } } },
        { mark: dots, encoding: { y: { field: "mean", ...y } } },
      ],
    },
  };
}

function timeAxis(chart: Timeline): object {
  const axis = { tickCount: { expr: "ceil(width / 100)" } };
  const numeric = { field: "x", type: "quantitative", scale: { zero: false, nice: false, padding: 8 } };
  if (!isTimed(chart)) {
    const title = chart.isVideo ? "Frame" : "Image, in file order";
    return { ...numeric, title, axis: { ...axis, tickMinStep: 1, format: ",d" } };
  }
  const start = new Date(chart.earliest).toISOString().slice(0, 19).replace("T", " ");
  if (chart.isVideo)
    return { ...numeric, axis, title: chart.hasClock ? `Seconds after ${start}` : "Seconds" };
  return {
    field: "x",
    type: "temporal",
    scale: { type: "utc", padding: 8 },
    axis,
    title: `Capture time, from ${start}`,
  };
}

/** The class colours are made for a thermal image, and are too pale for a thin line on white. */
function darker(color: string): string {
  return color.replace(/[\da-f]{2}/g, (channel) =>
    Math.round(0.78 * Number.parseInt(channel, 16))
      .toString(16)
      .padStart(2, "0"),
  );
}
