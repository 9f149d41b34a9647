import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { InputError } from "../../core/input-error.js";
import { counted, shortList } from "../../core/wording.js";
import { BLACK } from "../../labels/class-colors.js";
import { formatClassNames, type Legend, poolComparisons, type Scores } from "../../labels/index.js";
import { isOurs, paintsOf } from "../../labels/survey.js";
import {
  type ObjectScore,
  scoreObjects,
  type TemperatureErrors,
  temperatureErrors,
} from "../../regions/index.js";
import type { ReadOptions } from "../../thermal/index.js";
import { atFile } from "../files/file-errors.js";
import { type InputFile, withoutExtension } from "../inputs/input-names.js";
import { holdsResults, masksIn } from "../inputs/walk.js";
import { folderLegend, surveyMasks } from "../labels/find-labels.js";
import { alignClasses, findLabels, type LabelFile, listFiles } from "../labels/index.js";
import { matchLabels } from "../labels/match.js";
import { readResults } from "../results/read-results.js";
import { type Pool, type Service, withPool } from "../workers/pool.js";
import { type ComparisonSetup, type FileComparison, type FilePair, fileComparer } from "./compare-files.js";

export interface ScoreOptions {
  /** The images that the masks are of. With them, the errors in temperature are found too. */
  readonly images?: readonly InputFile[];
  readonly read?: ReadOptions;
  /** The numbers in the label masks are objects of one class. */
  readonly instances?: boolean;
}

export interface FolderScores extends Scores {
  /** Objects matched at half overlap. Labels that are only strokes have none. */
  readonly objects: ObjectScore;
  /** With `images`. */
  readonly temperatures?: TemperatureErrors[];
  /** Neither kind counts towards the scores. */
  readonly masksWithoutLabels: readonly string[];
  readonly labelsWithoutMasks: readonly string[];
  readonly notes: readonly string[];
}

const COMPARING: Service<ComparisonSetup, FilePair, FileComparison> = {
  script: new URL("./compare-files.worker.js", import.meta.url),
  handful: 48,
  load: async () => fileComparer,
};

/** Scores a mask, a folder of masks, or the masks in a folder of results, against labels of the same names. */
export function scoreFolders(
  masksPath: string,
  labelsPath: string,
  { images, read, instances }: ScoreOptions = {},
): Promise<FolderScores> {
  return withPool(undefined, async (pool) => {
    const { folder, masks } = listMasks(masksPath);
    pool.warmUp(COMPARING, masks.length);
    const found = await findLabels(masks, labelsPath, {
      instances,
      pool,
      required: true,
      inputsAreMasks: true,
    });
    const imageOf = images && imagesOfMasks(masks, images);
    const orientations = found.drawnClasses.length > 0 ? orientationsIn(dirname(folder)) : undefined;
    const names: string[] = [];
    const pairs = masks.flatMap((mask): FilePair[] => {
      const label = found.labelOf(mask, 0);
      if (!label) return [];
      names.push(mask.stem);
      const objects = join(dirname(folder), "instances", mask.file);
      const hasObjects = holdsResults(dirname(folder)) && existsSync(objects);
      const more = { image: imageOf?.get(mask.path), orientation: orientations?.get(mask.stem) };
      return [{ mask: { path: mask.path }, objects: hasObjects ? objects : undefined, label, ...more }];
    });
    const maskLegend = await legendOfMasks(
      pairs.map(({ mask }) => mask),
      folder,
      found.legend,
      pool,
    );
    const { classes, indexes } = alignClasses(maskLegend.classes, found.legend.classes);
    const runner = pool.use(COMPARING, { classes, indexes, maskLegend, legend: found.legend, read });
    const compared: FileComparison[] = [];
    for await (const comparison of runner.map(pairs)) compared.push(comparison);

    const imageless = names.filter((_, i) => images && !pairs[i].image);
    const lack = `No image was found for ${counted(imageless.length, "mask")}: ${shortList(imageless, 3)}.`;
    return {
      ...poolComparisons(
        compared.map(({ overlaps }, i) => ({ name: names[i], overlaps })),
        { classes },
      ),
      objects: scoreObjects(compared.flatMap(({ objects }) => objects)),
      temperatures:
        images &&
        temperatureErrors(
          compared.flatMap(({ differences }) => differences),
          { classes },
        ),
      masksWithoutLabels: masks.filter((mask) => !found.labelOf(mask, 0)).map(({ stem }) => stem),
      labelsWithoutMasks: found.unmatched,
      notes: imageless.length > 0 ? [...found.notes, lack] : found.notes,
    };
  });
}

function listMasks(path: string): { folder: string; masks: InputFile[] } {
  const isFolder = atFile(path, () => statSync(path).isDirectory());
  const folder = isFolder ? masksIn(path) : dirname(path);
  const files = isFolder ? listFiles(folder, /\.(png|tiff?)$/i) : [{ path, file: basename(path) }];
  if (files.length > 0)
    return {
      folder: resolve(folder),
      masks: files.map((mask) => ({ ...mask, stem: withoutExtension(mask.file) })),
    };
  throw new InputError("no-inputs", {
    at: { file: path },
    problem: "there are no PNG or TIFF masks here",
    remedy: "Give the folder that `thermologit segment` wrote, or another folder of masks.",
  });
}

/** Without a `classes.txt` of their own, masks are read as the labels are. */
async function legendOfMasks(
  masks: readonly LabelFile[],
  folder: string,
  ofLabels: Legend,
  pool: Pool,
): Promise<Legend> {
  const fallback = formatClassNames(ofLabels.classes, ofLabels.paints);
  const ofObjects = { ...folderLegend([], folder, fallback), instances: true };
  if (basename(folder) === "instances") return ofObjects;
  const surveys = await surveyMasks(masks, pool);
  const paints = new Set([BLACK, ...surveys.filter((survey) => !isOurs(survey)).flatMap(paintsOf)]);
  return ofLabels.instances && paints.size > 2 ? ofObjects : folderLegend(surveys, folder, fallback);
}

/** By a mask's path, the frame that it is of. */
function imagesOfMasks(
  masks: readonly InputFile[],
  images: readonly InputFile[],
): Map<string, FilePair["image"]> {
  const matches = matchLabels(
    images,
    masks.map(({ path, stem }) => ({ label: { path }, names: [stem], rank: 0 })),
  );
  const pairs = images.flatMap((input) =>
    matches
      .labelsOf(input)
      .flatMap(([frame, { path, fault }]) => (fault ? [] : [[path, { input, frame }] as const])),
  );
  if (pairs.length > 0) return new Map(pairs);
  throw new InputError("no-inputs", {
    problem: `no image is named after a mask (one mask is "${masks[0].file}")`,
    remedy: "Give `images` the folder that the masks were made from.",
  });
}

/** Polygons are drawn on the picture as EXIF turns it, which a mask does not tell, but its folder of results does. */
function orientationsIn(results: string): Map<string, number | undefined> {
  const orientations = new Map<string, number | undefined>();
  for (const result of holdsResults(results) ? readResults(results) : [])
    orientations.set(result.name, result.orientation);
  return orientations;
}
