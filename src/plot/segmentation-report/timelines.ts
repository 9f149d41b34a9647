import { classColor } from "../../labels/class-colors.js";
import type { Region } from "../../regions/measure.js";
import { type Html, html, trusted } from "../html.js";
import { renderSvg } from "../render/svg.js";
import { addPoint, type Curve, createCurve } from "./curve.js";
import type { ReportFrame } from "./input.js";
import { regionTitle, UNIT_NAMES } from "./wording.js";

const MOST_CHARTS = 6;
const MOST_LINES = 8;

interface Line {
  readonly region: Region;
  readonly byOrder: Curve;
  readonly byTime: Curve;
}

/** One video, or all the single images that share a unit. */
interface Timeline {
  readonly video?: string;
  readonly unit: Region["unit"];
  readonly lines: Map<string, Line>;
  frames: number;
  timed: number;
  earliest: number;
  latest: number;
}

export interface Timelines {
  readonly charts: Map<string, Timeline>;
  /** Whether a series or a region found no room. */
  incomplete: boolean;
}

export function addToTimelines(timelines: Timelines, { file, frame, regions }: ReportFrame): void {
  if (regions.length === 0) return;
  const [{ unit, time }, video] = [regions[0], frame === undefined ? undefined : file];
  const key = `${unit} ${video ?? ""}`;
  if (!timelines.charts.has(key) && (!video || timelines.charts.size < MOST_CHARTS)) {
    const span = { earliest: Infinity, latest: -Infinity };
    timelines.charts.set(key, { video, unit, lines: new Map(), frames: 0, timed: 0, ...span });
  }
  const chart = timelines.charts.get(key);
  if (!chart || !addFrame(chart, frame ?? chart.frames + 1, clockTime(time), regions))
    timelines.incomplete = true;
}

/** The time on the camera's clock, as if that were UTC, so that the chart is the same in every time zone. */
function clockTime(time = ""): number {
  return Date.parse(`${time.replace(/(Z|[+-]\d\d:?\d\d)$/, "")}Z`);
}

/** Returns whether every region has a line. */
function addFrame(chart: Timeline, position: number, time: number, regions: readonly Region[]): boolean {
  const found = regions.filter(({ mean }) => mean !== undefined).sort((a, b) => b.pixels - a.pixels);
  const means = new Map<string, number | undefined>();
  for (const region of found) {
    const key = `${region.classIndex} ${region.part}`;
    means.set(key, region.mean);
    if (chart.lines.has(key) || chart.lines.size === MOST_LINES) continue;
    chart.lines.set(key, { region, byOrder: createCurve(), byTime: createCurve() });
  }
  for (const [key, line] of chart.lines) {
    addPoint(line.byOrder, position, means.get(key));
    if (!Number.isNaN(time)) addPoint(line.byTime, time, means.get(key));
  }
  chart.frames++;
  if (!Number.isNaN(time)) {
    chart.timed++;
    chart.earliest = Math.min(chart.earliest, time);
    chart.latest = Math.max(chart.latest, time);
  }
  return [...means.keys()].every((key) => chart.lines.has(key));
}

export async function timelinesSection({ charts, incomplete }: Timelines): Promise<Html | false> {
  const series = [...charts.values()].filter(({ frames, lines }) => frames > 1 && lines.size > 0);
  if (series.length === 0) return false;
  const figures = await Promise.all(series.map(figure));
  const subject = series.every(({ unit }) => unit === "relative") ? "Level" : "Temperature";
  const inTime = series.some((chart) => chart.video || isTimed(chart));
  return html`<h2>${subject} ${inTime ? "over time" : "through the series"}</h2>${figures}
${incomplete && html`<p class="muted">At most ${MOST_CHARTS} series of ${MOST_LINES} regions are drawn. The table has them all.</p>`}`;
}

function isTimed({ timed, frames, earliest, latest }: Timeline): boolean {
  return timed === frames && latest > earliest;
}

async function figure(chart: Timeline): Promise<Html> {
  const timed = isTimed(chart);
  const lines = [...chart.lines.values()].sort(
    ({ region: a }, { region: b }) => a.classIndex - b.classIndex || (a.part ?? 0) - (b.part ?? 0),
  );
  const place = (x: number) => (timed && chart.video ? (x - chart.earliest) / 1000 : x);
  const points = lines.flatMap((line, number) =>
    Array.from((timed ? line.byTime : line.byOrder).buckets.values(), (bucket) => ({
      line: number,
      x: place(bucket.sumOfX / bucket.frames),
      ...(bucket.found > 0 && { mean: bucket.sum / bucket.found, low: bucket.low, high: bucket.high }),
    })),
  );
  const split = lines.some(({ region }) => region.part !== undefined);
  const colors = lines.map(({ region }, number) =>
    darker(classColor(split ? number + 1 : region.classIndex)),
  );
  const svg = await renderSvg(specification(chart, timed, points, colors));
  const key = lines.map(
    ({ region }, i) => html`<span><i style="background:${colors[i]}"></i>${regionTitle(region)}</span>`,
  );
  const pooled = points.some(({ low, high }) => low !== high);
  return html`<figure class="timeline"><h3>${chart.video ?? "Single images"}</h3>${trusted(svg)}
<figcaption>${key}${pooled && "Neighbouring frames are averaged; the band spans their lowest and highest means."}</figcaption></figure>`;
}

/** The class colours are made for a thermal image, and are too pale for a thin line on white. */
function darker(color: string): string {
  return color.replace(/[\da-f]{2}/g, (channel) =>
    Math.round(0.78 * Number.parseInt(channel, 16))
      .toString(16)
      .padStart(2, "0"),
  );
}

/** No name goes into the chart itself, so its markup can be trusted. */
function specification(
  chart: Timeline,
  timed: boolean,
  points: readonly object[],
  colors: readonly string[],
) {
  const byNumber = {
    type: "quantitative",
    scale: { zero: false, nice: false, padding: 8 },
    axis: { tickCount: 10 },
  };
  const byCount = { ...byNumber, axis: { tickCount: Math.min(chart.frames - 1, 10), format: ",d" } };
  const byClock = { type: "temporal", scale: { type: "utc", padding: 8 }, axis: { tickCount: 10 } };
  const start = timed ? new Date(chart.earliest).toISOString().slice(0, 19).replace("T", " ") : "";
  const x = chart.video
    ? { ...(timed ? byNumber : byCount), title: timed ? `Seconds after ${start}` : "Frame" }
    : {
        ...(timed ? byClock : byCount),
        title: timed ? `Capture time, from ${start}` : "Image, in file order",
      };
  const y = { type: "quantitative", scale: { zero: false }, title: `Mean (${UNIT_NAMES[chart.unit]})` };
  const scale = { domain: colors.map((_, line) => line), range: colors };
  const dots = { type: "circle", opacity: 1, size: chart.frames > 100 ? 5 : 30 };
  return {
    width: 990,
    height: 220,
    data: { values: points },
    encoding: { x: { field: "x", ...x }, color: { field: "line", type: "nominal", scale, legend: null } },
    layer: [
      {
        mark: { type: "area", opacity: 0.18 },
        encoding: { y: { field: "low", ...y }, y2: { field: "high" } },
      },
      { mark: { type: "line", strokeWidth: 1.5 }, encoding: { y: { field: "mean", ...y } } },
      { mark: dots, encoding: { y: { field: "mean", ...y } } },
    ],
  };
}
