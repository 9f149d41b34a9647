import type { Region } from "../../regions/measure.js";

export interface ReportFrame {
  readonly file: string;
  /** Only for a frame of a video. */
  readonly frame?: number;
  /** The path from the report to the overlay, with forward slashes. */
  readonly overlay?: string;
  /** From 0 to 1. A user's own mask has none. */
  readonly confidence?: number | null;
  /** Whether the user's correction has replaced the predicted mask. */
  readonly corrected?: boolean;
  /** Where the degrees come from. `assumed` and `estimated` are marked. */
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
