import { posix } from "node:path";
import {
  encodeLabels,
  encodeProbabilities,
  formatGeoJson,
  formatLabelMe,
  type LabelMap,
} from "../../labels/index.js";
import { renderFrame, renderOverlay } from "../../plot/overlay/render.js";
import { outlines as traceOutlines } from "../../regions/index.js";
import type { Basis, Frame } from "../../thermal/index.js";
import type { Piece } from "../atomic-file.js";
import { stage } from "../output-folder.js";
import type { FrameResult } from "../results/entries.js";
import type { OutputKind } from "../results/result-layout.js";
import type { Stamp } from "../stamps.js";
import type { FrameSetup } from "./frame-task.js";

interface Segmented {
  readonly name: string;
  readonly frame: Frame;
  readonly basis?: Basis;
  readonly mask: LabelMap;
  readonly probabilities?: readonly Float32Array[];
}

/** Stages the files that belong to one frame. Its part of a COCO file is handed back, to be joined at the end. */
export function stageFrameFiles(
  { out, run: { outputs: kinds, classes, measure } }: FrameSetup,
  { name, frame, basis, mask, probabilities = [] }: Segmented,
): Pick<FrameResult, "outputs" | "outlines"> {
  const outputs: Record<string, Stamp> = {};
  const wants = (kind: OutputKind) => kinds.includes(kind);
  const write = (file: string, contents: Piece) => {
    outputs[file] = stage(out, file, contents);
  };
  if (wants("masks")) write(`masks/${name}.png`, encodeLabels(mask));
  if (wants("overlays")) {
    write(
      `overlays/${name}.png`,
      renderOverlay(frame, mask, { classes, basis, fahrenheit: measure.fahrenheit }),
    );
  }
  for (const [index, plane] of probabilities.entries()) {
    // Of two classes, the first one's probability is what the second leaves.
    if (index === 0 && probabilities.length === 2) continue;
    write(`probabilities/${index}/${name}.png`, encodeProbabilities(plane, frame));
  }
  if (!wants("coco") && !wants("labelme") && !wants("geojson")) return { outputs };

  const outlines = traceOutlines(mask, { classes });
  if (wants("geojson")) write(`geojson/${name}.geojson`, formatGeoJson(outlines));
  if (wants("labelme")) {
    // LabelMe needs a picture on the thermal grid to draw on, and most camera files are none.
    write(`labelme/${name}.png`, renderFrame(frame, { bare: true }));
    write(`labelme/${name}.json`, formatLabelMe(outlines, `${posix.basename(name)}.png`));
  }
  return { outputs, ...(wants("coco") && { outlines }) };
}
