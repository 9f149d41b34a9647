import { classColor } from "../../labels/class-colors.js";
import type { Region } from "../../regions/measure.js";
import { type Html, html, htmlTable } from "../html.js";
import type { ReportFrame } from "./input.js";
import { formatCount, formatLevel, frameTitle, UNIT_NAMES } from "./wording.js";

interface ClassTotal {
  readonly region: Region;
  frames: number;
  found: number;
  sumOfMeans: number;
  min: number;
  max: number;
  hottestIn: string;
  /** The one file that all its frames are from, if there is such. */
  onlyFile?: string;
}

export interface Totals {
  /** Degrees and relative values are never added together, so a class may have a total for each. */
  readonly classes: Map<string, ClassTotal>;
  /** How many frames each remark applies to. */
  readonly remarks: Map<string, number>;
}

export function addToTotals(totals: Totals, frame: ReportFrame): void {
  for (const remark of remarksOn(frame)) totals.remarks.set(remark, (totals.remarks.get(remark) ?? 0) + 1);
  for (const classIndex of new Set(frame.regions.map((region) => region.classIndex))) {
    const parts = frame.regions.filter((region) => region.classIndex === classIndex);
    const key = `${classIndex} ${parts[0].unit}`;
    const empty = { frames: 0, found: 0, sumOfMeans: 0, min: Infinity, max: -Infinity, hottestIn: "" };
    const total = totals.classes.get(key) ?? { region: parts[0], onlyFile: frame.file, ...empty };
    totals.classes.set(key, total);
    addParts(total, parts, frame);
  }
}

function remarksOn({ basis, regions }: ReportFrame): string[] {
  const remarks = regions.some(({ leftOut }) => leftOut > 0)
    ? ["Some of a region's pixels have no temperature, and are left out of its statistics."]
    : [];
  if (regions[0]?.unit === "relative") {
    remarks.push("Values are relative. They order the pixels from cold to warm, and are not degrees.");
  } else if (basis === "assumed") {
    remarks.push("Degrees are assumed. The file states no unit, so its numbers were taken as °C.");
  } else if (basis === "estimated") {
    remarks.push("Degrees are estimated from a picture's colours and the range that was given.");
  }
  return remarks;
}

function addParts(total: ClassTotal, parts: readonly Region[], frame: ReportFrame): void {
  let [pixels, sum] = [0, 0];
  for (const { mean = 0, min = Infinity, max = -Infinity, pixels: count } of parts) {
    pixels += count;
    sum += count * mean;
    total.min = Math.min(total.min, min);
    if (max > total.max) [total.max, total.hottestIn] = [max, frameTitle(frame)];
  }
  total.frames++;
  if (total.onlyFile !== frame.file) total.onlyFile = undefined;
  if (pixels === 0) return;
  total.found++;
  total.sumOfMeans += sum / pixels;
}

export function describeRemarks({ remarks }: Totals, frames: number): string[] {
  return Array.from(remarks, ([remark, count]) =>
    count === frames ? remark : `${formatCount(count)} of ${formatCount(frames)} frames: ${remark}`,
  );
}

export function totalsSection({ classes }: Totals): Html | false {
  const rows = Array.from(classes.values(), (total) => {
    const { region, frames, found, sumOfMeans, min, max, hottestIn, onlyFile } = total;
    const level = (value: number) =>
      found > 0 ? `${formatLevel(value, region.unit)} ${UNIT_NAMES[region.unit]}` : "–";
    // The relative levels of two files may be on unrelated scales.
    const hasMean = region.unit !== "relative" || onlyFile !== undefined;
    return [
      html`<i style="background:${classColor(region.classIndex)}"></i>${region.class}`,
      hottestIn,
      `${formatCount(found)} of ${formatCount(frames)}`,
      ...[hasMean ? level(sumOfMeans / found) : "–", level(min), level(max)],
    ];
  });
  const headings = [
    "Class",
    "Hottest pixel in",
    "Frames with it",
    "Mean of frames",
    "Coldest pixel",
    "Hottest pixel",
  ];
  return rows.length > 0 && html`<h2>Regions</h2>${htmlTable(headings, rows, 2)}`;
}
