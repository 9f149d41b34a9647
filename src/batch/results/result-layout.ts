import type { Region } from "../../regions/index.js";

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
  "instances",
  "video",
] as const;

export type OutputKind = (typeof OUTPUT_KINDS)[number];

export const DEFAULT_OUTPUTS: readonly OutputKind[] = ["masks", "overlays", "table", "report"];
/** `measure` is given its masks, so it does not write them again. */
export const MEASURE_DEFAULTS: readonly OutputKind[] = ["overlays", "table", "report"];

/** The kinds that are written frame by frame, each in the folder of its name. */
export const FRAME_OUTPUTS: readonly OutputKind[] = [
  "masks",
  "overlays",
  "probabilities",
  "coco",
  "labelme",
  "geojson",
  "instances",
];

/** The folders among the results. `visible` has the photos that cameras took with the frames. */
export const RESULT_FOLDERS: readonly string[] = [...FRAME_OUTPUTS, "visible", "films"];

/** Where pictures are kept as they are before their parts' numbers are known. */
export const UNNUMBERED = ".thermologit/unnumbered";

/** A map may have a million regions, which are kept here and not in its line of the journal. */
export const MAP_REGIONS = ".thermologit/map-regions";

/** The files that cover a whole run. */
export const RESULT_FILES = {
  table: "regions.csv",
  xlsx: "regions.xlsx",
  report: "report.html",
  coco: "coco.json",
  counts: "counts.csv",
  profiles: "profiles.csv",
  problems: "problems.csv",
  run: "run.json",
} as const;

/** In the state folder: the command and shard whose results these are. It marks a folder as one of results. */
export const OWNER_FILE = "owner.json";

/** In a folder of labels or masks: the classes' names. */
export const CLASSES_FILE = "classes.txt";
export const MASK_CLASSES = `masks/${CLASSES_FILE}`;

/** The picture that `coco.json` names for a frame. */
export function cocoPicture(name: string): string {
  return `coco/${name}.png`;
}

/** A frame's instance maps, one for each class, each with the places of its parts among the regions. */
export function instanceFiles(name: string, regions: readonly Region[]): [file: string, members: number[]][] {
  const places = [...regions.keys()].filter((place) => !regions[place].drawn);
  const classIndexes = [...new Set(places.map((place) => regions[place].classIndex))];
  return classIndexes.map((classIndex) => [
    classIndexes.length > 1 ? `instances/${classIndex}/${name}.png` : `instances/${name}.png`,
    places.filter((place) => regions[place].classIndex === classIndex),
  ]);
}
