import { posix } from "node:path";
import {
  encodeInstances,
  encodeLabels,
  encodeProbabilities,
  formatGeoJson,
  formatLabelMe,
  type LabelMap,
} from "../../labels/index.js";
import { renderFrame, renderOverlay } from "../../plot/overlay/render.js";
import { type Measurement, objectMap, outlines as traceOutlines } from "../../regions/index.js";
import type { Frame } from "../../thermal/index.js";
import type { Piece } from "../files/atomic-file.js";
import { stage } from "../files/output-folder.js";
import type { Stamp } from "../files/stamps.js";
import type { FrameResult } from "../results/entries.js";
import { cocoPicture, instanceFiles, type OutputKind, UNNUMBERED } from "../results/result-layout.js";
import type { FrameContext } from "./frame-task.js";

interface MeasuredFrame extends Pick<Measurement, "regions" | "runs"> {
  readonly frame: Frame;
  readonly mask?: LabelMap;
  readonly probabilities?: readonly Float32Array[];
}

/** Stages the files that belong to one frame. Its part of a COCO file is handed back, to be joined at the end. */
export async function stageFrameFiles(
  { setup: { out, run }, name, recording, rois }: FrameContext,
  { frame, mask, regions, runs, probabilities = [] }: MeasuredFrame,
): Promise<Pick<FrameResult, "outputs" | "outlines">> {
  const { classes, measure, span: range, palette } = run;
  const outputs: Record<string, Stamp> = {};
  const wants = (kind: OutputKind) => run.outputs.includes(kind);
  const write = (file: string, contents: Piece) => {
    outputs[file] = stage(out, file, contents);
  };
  // Parts get their final numbers only once the earlier frames are known: see `results/number-parts.ts`.
  const numberedLater = (file: string) => (measure.split ? `${UNNUMBERED}/${file}` : file);

  if (mask && wants("masks")) write(`masks/${name}.png`, encodeLabels(mask));
  if (wants("overlays")) {
    const style = {
      classes,
      range,
      palette,
      basis: recording.basis,
      fahrenheit: measure.fahrenheit,
      regions,
      rois,
    };
    write(numberedLater(`overlays/${name}.png`), renderOverlay(frame, mask, style));
    const photo = wants("report") && (await recording.photo?.());
    if (photo) write(`visible/${name}.${photo.extension}`, photo.bytes);
  }
  for (const [file, members] of wants("instances") ? instanceFiles(name, regions) : []) {
    const objects = objectMap(
      frame,
      members.map((place) => regions[place]),
      members.map((place) => runs[place]),
    );
    write(numberedLater(file), encodeInstances(objects));
  }
  for (const [index, plane] of probabilities.entries()) {
    // Of two classes, the first one's probability is what the second leaves.
    if (index === 0 && probabilities.length === 2) continue;
    write(`probabilities/${index}/${name}.png`, encodeProbabilities(plane, frame));
  }
  if (!mask || (!wants("coco") && !wants("labelme") && !wants("geojson"))) return { outputs };

  const outlines = traceOutlines(mask, { classes });
  // Tools that show outlines need a picture on the thermal grid, and most camera files are none.
  const picture = () => renderFrame(frame, { bare: true, range, palette });
  if (wants("geojson")) write(`geojson/${name}.geojson`, formatGeoJson(outlines));
  if (wants("coco")) write(cocoPicture(name), picture());
  if (wants("labelme")) {
    write(`labelme/${name}.png`, picture());
    write(`labelme/${name}.json`, formatLabelMe(outlines, `${posix.basename(name)}.png`));
  }
  return { outputs, ...(wants("coco") && { outlines }) };
}
