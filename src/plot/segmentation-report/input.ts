import { sum } from "../../core/sum.js";
import type { Region } from "../../regions/index.js";

export interface ReportFrame {
  readonly file: string;
  /** Only for a frame of a video. */
  readonly frame?: number;
  /** The path from the report to the overlay, with forward slashes. */
  readonly overlay?: string;
  /** The same for the visible photo that the camera took. */
  readonly photo?: string;
  /** Frames of one series, such as one animal's, share a curve. A video is a series of its own. */
  readonly series?: string;
  /** In ISO 8601, for a frame whose file has no capture time. */
  readonly time?: string;
  /** Shown under the file's name, and searched with it: what a field log says of the frame. */
  readonly caption?: string;
  /** From the start of its video, where the frame has no capture time. */
  readonly seconds?: number;
  /** From 0 to 1. A user's own mask has none. */
  readonly confidence?: number | null;
  /** Whether the confidence is so low that the mask's numbers should be marked. */
  readonly doubtful?: boolean;
  /** Whether the user's correction has replaced the predicted mask. */
  readonly corrected?: boolean;
  /** Where the degrees come from. `estimated` is marked. */
  readonly basis?: string;
  readonly regions: readonly Region[];
}

export interface ReportProblem {
  readonly file: string;
  readonly frame?: number;
  readonly kind: "failed" | "skipped" | "warning";
  readonly reason: string;
}

export interface ReportInput {
  readonly title?: string;
  /** In the table's order. They are read once, and only a bounded number is kept. */
  readonly frames: Iterable<ReportFrame>;
  readonly problems?: Iterable<ReportProblem>;
  readonly settings?: readonly (readonly [name: string, value: string | number])[];
  /** Sentences to show at the top. */
  readonly notes?: readonly string[];
  /** Paths from the report to files that it should link to, such as the table. */
  readonly downloads?: readonly string[];
}

/** All the parts of one class, or one drawn region, in a frame. */
export interface ClassInFrame extends Pick<Region, "class" | "classIndex" | "unit"> {
  readonly parts: readonly Region[];
  /** Over the pixels of all parts. */
  readonly mean?: number;
}

export function classesIn({ regions }: ReportFrame): ClassInFrame[] {
  const groups = new Map<string, Region[]>();
  for (const region of regions) {
    if (!groups.get(region.class)?.push(region)) groups.set(region.class, [region]);
  }
  return Array.from(groups.values(), (parts) => {
    const pixels = sum(parts.map((part) => part.pixels));
    const mean = pixels > 0 ? sum(parts.map((part) => part.pixels * (part.mean ?? 0))) / pixels : undefined;
    return { class: parts[0].class, classIndex: parts[0].classIndex, unit: parts[0].unit, parts, mean };
  });
}

/** Short reasons to take the numbers of these regions with care. */
export function warningsOn(
  { basis, doubtful, corrected }: ReportFrame,
  regions: readonly Region[],
): string[] {
  return [
    doubtful && !corrected && regions.some(({ drawn }) => !drawn) && "Doubtful mask",
    regions.some(({ clipped }) => clipped) && "Clipped",
    basis === "estimated" && "Degrees are estimated",
  ].filter((warning) => typeof warning === "string");
}
