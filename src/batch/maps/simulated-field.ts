import type { Random } from "../../core/random.js";
import { encodeLabels } from "../../labels/index.js";
import { encodeFrameTiff } from "../../thermal/index.js";
import type { Contents } from "../atomic-file.js";
import { FIELD_PLACE, formatPlots, simulateField } from "./simulated-plots.js";

/** The files of docs/jobs/crop-plots.md: a mosaic, its plots, and labelled frames of other ground. */
export async function cropPlots({
  random,
  write,
}: {
  random: Random;
  write(name: string, contents: Contents): void;
}): Promise<void> {
  const field = simulateField({ width: 960, height: 640 }, random);
  write("mosaic.tif", encodeFrameTiff(field.frame, { georeference: FIELD_PLACE }));
  write("plots.geojson", await formatPlots(field, { inDegrees: true }));
  write("labels/classes.txt", "0 background\n1 plot\n");
  for (const number of [1, 2, 3, 4]) {
    const { frame, labels } = simulateField({ width: 256, height: 192 }, random);
    write(`frames/${number}.tif`, encodeFrameTiff(frame));
    write(`labels/${number}.png`, encodeLabels(labels));
  }
}
