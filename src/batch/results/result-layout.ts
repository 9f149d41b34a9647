/** What a run can write. */
export const OUTPUT_KINDS = [
  "masks",
  "overlays",
  "table",
  "report",
  "xlsx",
  "probabilities",
  "coco",
  "labelme",
  "geojson",
] as const;

export type OutputKind = (typeof OUTPUT_KINDS)[number];

export const DEFAULT_OUTPUTS: readonly OutputKind[] = ["masks", "overlays", "table", "report"];
/** `measure` is given its masks, so it does not write them again. */
export const MEASURE_DEFAULTS: readonly OutputKind[] = ["overlays", "table", "report"];

/** The folders that hold a file for each frame. */
export const RESULT_FOLDERS: readonly string[] = ["masks", "overlays", "probabilities", "labelme", "geojson"];

/** The files that cover a whole run. */
export const RESULT_FILES = {
  table: "regions.csv",
  xlsx: "regions.xlsx",
  report: "report.html",
  coco: "coco.json",
  problems: "problems.csv",
  run: "run.json",
} as const;

/** In the state folder: the command and shard whose results these are. It marks a folder as one of results. */
export const OWNER_FILE = "owner.json";

/** In a folder of labels or masks: the classes' names. */
export const CLASSES_FILE = "classes.txt";
export const MASK_CLASSES = `masks/${CLASSES_FILE}`;
