import type { RunMask } from "../../labels/index.js";
import { notApplicable } from "../../thermal/read-options.js";
import { stage } from "../files/output-folder.js";
import { processMap } from "../maps/index.js";
import { formatMapRegions, mapRegionsFile } from "../results/read-results.js";
import { stageFrameFiles } from "./frame-files.js";
import type { FrameContext, FrameFindings } from "./frame-task.js";

/** A map is never read whole: `batch/maps` finds and measures its regions band by band, and makes its files. */
export async function measureMap(context: FrameContext, labels?: RunMask): Promise<FrameFindings> {
  const { setup, recording, name, rois, signal, onProgress } = context;
  const { out, run, model, models, coresEach: workers } = setup;
  const { outputs: kinds, classes, find, blackbody, span: range, palette } = run;
  if (recording.basis && run.measure.classEmissivity)
    throw notApplicable("emissivity", "a map's temperatures are final");
  const map = await processMap(recording, {
    ...{ name, outputs: kinds, model, models, find, blackbody, labels, workers, signal, onProgress },
    measure: { ...run.measure, classes, rois },
    overlay: { range, palette },
  });
  const files = [...map.files, [mapRegionsFile(name), formatMapRegions(map.regions)] as const];
  const outputs = Object.fromEntries(files.map(([file, contents]) => [file, stage(out, file, contents)]));
  const inPixels = kinds.filter((kind) => kind === "coco" || kind === "labelme");
  const others =
    inPixels.length > 0
      ? await stageFrameFiles(
          { ...context, setup: { ...setup, run: { ...run, outputs: inPixels } } },
          { frame: await recording.frame(), mask: map.mask(), regions: [], runs: [] },
        )
      : undefined;
  return {
    isMap: true,
    regions: [],
    confidence: map.confidence,
    corrected: labels !== undefined && run.command === "segment",
    blackbodyOffset: map.offset,
    outputs: { ...outputs, ...others?.outputs },
    outlines: others?.outlines,
  };
}
