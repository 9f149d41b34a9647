import { setImmediate } from "node:timers/promises";
import { inTurn } from "../../batch/workers/in-order.js";
import { renderFrame } from "../../plot/overlay/render.js";
import type { Frame, PaletteName } from "../../thermal/index.js";
import type { FrameAddress } from "../protocol.js";
import type { Images } from "./images.js";
import { Refusal, type Reply } from "./serve.js";

const LONGEST_SIDE = 240;

const queue = inTurn();

/** One at a time, with a pause between, so that a stroke never waits behind a screenful of them. */
export function thumbnail(
  images: Images,
  { image, frame: index, palette }: FrameAddress & { palette: PaletteName },
  isWanted: () => boolean,
): Promise<Reply> {
  return queue(async () => {
    await setImmediate();
    if (!isWanted()) throw new Refusal(408, "The page no longer waits for this thumbnail.");
    const frame = await (await images.recording(image)).frame(index);
    const body = renderFrame(shrink(frame), { palette, bare: true });
    return { type: "image/png", body, headers: { "Cache-Control": "private, max-age=3600" } };
  });
}

function shrink(frame: Frame): Frame {
  const stride = Math.ceil(Math.max(frame.width, frame.height) / LONGEST_SIDE);
  const [width, height] = [Math.ceil(frame.width / stride), Math.ceil(frame.height / stride)];
  const values = new Float32Array(width * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) values[y * width + x] = frame.values[stride * (y * frame.width + x)];
  }
  return { ...frame, width, height, values };
}
