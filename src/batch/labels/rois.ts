import { statSync } from "node:fs";
import { basename } from "node:path";
import { InputError } from "../../core/input-error.js";
import { parseJson } from "../../labels/annotations/format.js";
import { isGeoJson } from "../../labels/annotations/geojson.js";
import { type Grid, parseRois, placeRois, type Roi, shapeBounds, shapesOnGrid } from "../../labels/index.js";
import { annotatedRois } from "../../labels/rois.js";
import type { RecordingFacts } from "../../thermal/index.js";
import { atFile, errorOf } from "../files/file-errors.js";
import { readBytes } from "../files/read-file.js";
import { type InputFile, withoutExtension } from "../inputs/input-names.js";
import { toPixels } from "../maps/index.js";
import { type ListedFile, listFiles, RANKS, surveyJson } from "./list.js";
import { type LabelFile, type LabelMatches, matchLabels, type NamedLabel, oneForAll } from "./match.js";
import { readAnnotations, rememberingLast } from "./read.js";

const parsed = rememberingLast((path, roiName) => parseRois(readBytes(path), { name: path, roiName }));

/**
 * Finds the drawn regions of these inputs: one file for all frames, or a folder or COCO file that has them by
 * image, named as labels are. With `required`, a place that has none for any input is refused.
 */
export function findRois(
  inputs: readonly InputFile[],
  place: string,
  { roiName, required }: { roiName?: string; required?: boolean } = {},
): LabelMatches {
  const isFolder = atFile(place, () => statSync(place).isDirectory());
  const files = isFolder
    ? listFiles(place, /\.(json|geojson|roi|zip)$/i)
    : [{ path: place, file: basename(place) }];
  const labels = files.flatMap((file) => nameRois(file, isFolder));
  if (!isFolder && labels.length === 1) {
    // Read now, so that a bad file is refused once and not for every frame.
    parsed(place, roiName);
    return oneForAll(labels[0].label);
  }
  const matches = matchLabels(inputs, labels);
  if (!required || inputs.some((input) => matches.labelsOf(input).length > 0)) return matches;
  throw new InputError("no-rois", {
    at: { file: place },
    problem:
      labels.length > 0
        ? `nothing here is named after an image (one name is "${matches.unmatched[0]}")`
        : "there is no LabelMe, GeoJSON or ImageJ file here",
    remedy: `Save the regions of ${inputs[0].file} here as ${inputs[0].stem}.json, .geojson, .roi or .zip. To use one file for every frame, give that file instead of the folder.`,
  });
}

function nameRois(file: ListedFile, mayBeOtherJson: boolean): readonly NamedLabel[] {
  const stem = withoutExtension(file.file);
  // ImageJ calls every set RoiSet.zip, so people put the image's name before or after that.
  const names = [stem, stem.replace(/[-_ ./]?RoiSet$|(?<=^|\/)RoiSet[-_ ]/i, "")];
  const byName = [{ label: { path: file.path }, names, rank: RANKS.json }];
  if (!/\.json$/i.test(file.file)) return byName;
  const { labels, fault } = surveyJson(file, RANKS.json);
  if (fault?.code !== "not-annotations") return labels;
  return mayBeOtherJson && !isGeoJson(parseJson(readBytes(file.path))) ? [] : byName;
}

/** One frame's drawn regions, on its grid. */
export async function readRois(
  label: LabelFile,
  grid: Grid & Pick<RecordingFacts, "georeference">,
  { roiName }: { roiName?: string } = {},
): Promise<readonly Roi[]> {
  if (label.fault) throw errorOf(label.fault);
  if (label.image !== undefined) {
    const { images, format } = readAnnotations(label.path);
    return placeRois(annotatedRois(images[label.image], format, label.path), grid);
  }
  const file = parsed(label.path, roiName);
  if (file.format !== "geojson" || file.rois.length === 0) return placeRois(file, grid);
  const bounds = shapeBounds({ kind: "union", parts: file.rois });
  return placeRois(file, grid, await toPixels(grid, { name: file.name, crs: file.crs, bounds }));
}

/** One frame's LabelMe or COCO shapes, on its grid, each apart and with its group. */
export function readShapes({ path, image = 0, fault }: LabelFile, grid: Grid): readonly Roi[] {
  if (fault) throw errorOf(fault);
  return shapesOnGrid(readAnnotations(path).images[image], grid, path);
}
