import { formatCount } from "../../core/wording.js";
import { classColor } from "../../labels/index.js";
import { formatDifference, formatTemperature, frameTitle, UNIT_NAMES } from "../format-regions.js";
import { type Content, type Html, html, htmlTable } from "../html.js";
import { type ClassInFrame, type ReportFrame, warningsOn } from "./input.js";

/** A trial's thousands of plots belong in the table. */
const MOST_ROWS = 200;

interface ClassTotal {
  readonly first: ClassInFrame;
  frames: number;
  found: number;
  objects: number;
  sumOfMeans: number;
  /** The frames in which both the class and the reference were found. */
  compared: number;
  sumOfDifferences: number;
  maxDifference: number;
  min: number;
  max: number;
  /** The frame that has `max`, and any reason to doubt it. */
  hottestIn: Content;
  /** The one file that all its frames are from, if there is such. */
  onlyFile?: string;
}

export interface Totals {
  /** Degrees and relative values are never added together, so a class may have a total for each. */
  readonly classes: Map<string, ClassTotal>;
  /** How many frames each remark applies to. */
  readonly remarks: Map<string, number>;
}

export function addToTotals(totals: Totals, frame: ReportFrame, classes: readonly ClassInFrame[]): void {
  for (const remark of remarksOn(frame)) totals.remarks.set(remark, (totals.remarks.get(remark) ?? 0) + 1);
  for (const measured of classes) {
    const key = `${measured.unit} ${measured.class}`;
    const total = totals.classes.get(key) ?? emptyTotal(measured, frame.file);
    totals.classes.set(key, total);
    addClass(total, measured, frame);
  }
}

function emptyTotal(first: ClassInFrame, onlyFile: string): ClassTotal {
  const sums = { frames: 0, found: 0, objects: 0, sumOfMeans: 0, compared: 0, sumOfDifferences: 0 };
  return { first, onlyFile, ...sums, maxDifference: -Infinity, min: Infinity, max: -Infinity, hottestIn: "" };
}

function addClass(total: ClassTotal, { parts, mean }: ClassInFrame, frame: ReportFrame): void {
  total.frames++;
  if (total.onlyFile !== frame.file) total.onlyFile = undefined;
  if (mean === undefined) return;
  total.found++;
  total.objects += parts[0].count ?? 0;
  total.sumOfMeans += mean;
  for (const part of parts) {
    total.min = Math.min(total.min, part.min ?? Infinity);
    total.maxDifference = Math.max(total.maxDifference, part.maxDifference ?? -Infinity);
    if (part.max === undefined || part.max <= total.max) continue;
    total.max = part.max;
    total.hottestIn = [
      frameTitle(frame),
      warningsOn(frame, [part]).map((text) => html` <mark>${text}</mark>`),
    ];
  }
  const compared = parts.find(({ difference }) => difference !== undefined);
  if (compared?.mean === undefined || compared.difference === undefined) return;
  total.compared++;
  total.sumOfDifferences += mean - (compared.mean - compared.difference);
}

function remarksOn({ basis, doubtful, corrected, regions }: ReportFrame): string[] {
  return [
    doubtful && !corrected && "The mask is doubtful. Look at it before you use its numbers.",
    regions.some(({ clipped }) => clipped) &&
      "Some pixels lie beyond the camera's range, so an extreme marked “clipped” is too mild.",
    regions.some(({ leftOut }) => leftOut > 0) &&
      "Some of a region's pixels have no temperature, and are left out of its statistics.",
    regions[0]?.unit === "relative"
      ? "Values are relative. They order the pixels from cold to warm, and are not degrees."
      : basis === "estimated" &&
        "Degrees are estimated from a picture's colours and the range that was given.",
  ].filter((remark) => typeof remark === "string");
}

export function describeRemarks({ remarks }: Totals, frames: number): string[] {
  return Array.from(remarks, ([remark, count]) =>
    count === frames ? remark : `${formatCount(count)} of ${formatCount(frames)} frames: ${remark}`,
  );
}

const level = ({ found, first }: ClassTotal, value: number) =>
  found > 0 ? formatTemperature(value, first.unit) : "–";
const difference = ({ compared, first }: ClassTotal, value: number) =>
  compared > 0 && `${formatDifference(value, first.unit)} ${UNIT_NAMES[first.unit]}`;

/** A column in which every cell is `false` is left out. */
const COLUMNS: readonly [heading: string, cell: (total: ClassTotal) => Content][] = [
  ["Region", ({ first }) => html`<i style="background:${classColor(first.classIndex)}"></i>${first.class}`],
  ["Hottest pixel in", ({ hottestIn }) => hottestIn],
  ["Frames with it", ({ found, frames }) => `${formatCount(found)} of ${formatCount(frames)}`],
  ["Objects", ({ objects }) => objects > 0 && formatCount(objects)],
  // The relative levels of two files may be on unrelated scales.
  [
    "Mean of frames",
    (total) =>
      total.first.unit !== "relative" || total.onlyFile ? level(total, total.sumOfMeans / total.found) : "–",
  ],
  ["Coldest pixel", (total) => level(total, total.min)],
  ["Hottest pixel", (total) => level(total, total.max)],
  ["Mean over reference", (total) => difference(total, total.sumOfDifferences / total.compared)],
  ["Maximum over reference", (total) => difference(total, total.maxDifference)],
];

export function totalsSection({ classes }: Totals): Html | false {
  if (classes.size === 0) return false;
  const totals = [...classes.values()].slice(0, MOST_ROWS);
  const columns = COLUMNS.filter(([, cell]) => totals.some((total) => cell(total) !== false));
  const rows = totals.map((total) => columns.map(([, cell]) => cell(total)));
  return html`<h2>Regions</h2>${htmlTable(
    columns.map(([heading]) => heading),
    rows,
    2,
  )}
${totals.some(({ compared }) => compared > 0) && html`<p class="muted">Each frame's mean is compared with the reference's mean, and its maximum with the reference's maximum. Shown are the average of the first and the largest of the second.</p>`}
${classes.size > MOST_ROWS && html`<p class="muted">These are the first ${MOST_ROWS} of ${formatCount(classes.size)} regions. The table has them all.</p>`}`;
}
