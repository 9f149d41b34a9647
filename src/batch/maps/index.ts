// Maps are large and few, so their code and its libraries load only when one turns up.
import type { Vertex } from "../../labels/index.js";
import type { RecordingFacts } from "../../thermal/index.js";
import type { Coordinates } from "./placement.js";
import type { processMap as ProcessMap } from "./process-map.js";

/** Whether a file is one image with a place on the ground. It is then read in bands, and segmented in tiles. */
export function isMap({ georeference, frames }: RecordingFacts): boolean {
  return georeference !== undefined && frames === 1;
}

export const processMap: typeof ProcessMap = async (recording, options) =>
  (await import("./process-map.js")).processMap(recording, options);

/** From a GeoJSON file's coordinates to pixels; nothing if the image is on no map, or they are in pixels. */
export async function toPixels(
  image: Pick<RecordingFacts, "width" | "height" | "georeference">,
  file: Coordinates,
): Promise<((vertex: Vertex) => Vertex) | undefined> {
  return (
    image.georeference && (await import("./placement.js")).regionsToPixels(image, image.georeference, file)
  );
}
