// Outlines one object from a box and clicks.

import { type ModelsOption, openOutliner } from "../../batch/weights/index.js";
import { serve } from "../../batch/workers/pool-worker.js";
import { recent } from "../../core/recent.js";
import { shapeBounds } from "../../labels/index.js";
import { outlines } from "../../regions/index.js";
import type { Frame } from "../../thermal/index.js";
import { type OutlineDetails, type OutlineRequest, type Packet, svgPath } from "../protocol.js";

export interface OutlineTask extends Pick<OutlineRequest, "prompt" | "zoom"> {
  readonly frame: Frame;
  /** Names the frame, whose embedding serves every later click. */
  readonly version: string;
}

const FRAMES_KEPT = 4;

export default serve(async (options: ModelsOption) => {
  const outliner = await openOutliner(options);
  const views = recent<ReturnType<typeof outliner.view>>(FRAMES_KEPT);
  return async ({ frame, version, prompt, zoom }: OutlineTask): Promise<Packet<OutlineDetails>> => {
    const view = await views(version, async () => outliner.view(frame));
    if (!prompt) {
      await view.prepare();
      return { details: { outline: "" }, bytes: new Uint8Array() };
    }
    const box = prompt.box && shapeBounds({ kind: "box", points: prompt.box });
    const { width, height, mask } = await view.outline({ box, points: prompt.points }, { zoom });
    return { details: { outline: svgPath(outlines({ width, height, indexes: mask }).parts) }, bytes: mask };
  };
});
