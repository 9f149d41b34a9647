import { recent } from "../core/recent.js";
import type { Size } from "../labels/index.js";
import { type Bounds, shapeBounds, type Vertex } from "../labels/shapes.js";
import type { Frame, PixelBox } from "../thermal/index.js";
import type { NetworkOptions } from "./backbone.js";
import { checkPlanes, type Picture, pictureTensor } from "./picture.js";
import { type CheckedPrompt, checkPrompt, type Prompt } from "./prompt.js";
import { answerer } from "./sam/answer.js";
import { boundsOf, paintMask } from "./sam/masks.js";
import { createSam, type Sam } from "./sam/network.js";
import { readWeights, WEIGHTS } from "./weights.js";
import { pictureOf, wholeWindow, windowAround } from "./windows.js";

export interface OutlinedObject extends Size {
  /** For each pixel of the image, row by row: 1 on the object, and else 0. */
  readonly mask: Uint8Array;
  /** How many are 1. */
  readonly pixels: number;
  /** The IoU that the network expects of its mask, from 0 to 1. */
  readonly score: number;
}

export interface OutlineOptions {
  /** Look closer at a small object, which takes as long again as `prepare`. Default true. */
  readonly zoom?: boolean;
}

/** One image, with what the network has made of it so far. */
export interface ImageView {
  /** Does the slow part ahead, so that the first outline is as quick as the later ones. */
  prepare(): Promise<void>;
  outline(prompt: Prompt, options?: OutlineOptions): Promise<OutlinedObject>;
}

export interface Outliner {
  view(image: Frame | Picture): ImageView;
  /** Frees the runtime's memory, which the garbage collector does not. */
  release(): Promise<void>;
}

/** Each takes about 5 MB. */
const KEPT_WINDOWS = 12;

/** SAM 2.1 tiny, from the bytes of its `model.safetensors`. */
export async function loadOutliner(
  file: Uint8Array | ArrayBuffer,
  options: NetworkOptions = {},
): Promise<Outliner> {
  const sam = await createSam(await readWeights(WEIGHTS.outliner, file), options);
  return { view: (image) => viewOf(sam, image), release: sam.release };
}

function viewOf(sam: Sam, image: Frame | Picture): ImageView {
  checkPlanes(image);
  const whole = wholeWindow(image);
  const rememberWhole = recent<ReturnType<typeof answerer>>(1);
  const rememberPart = recent<ReturnType<typeof answerer>>(KEPT_WINDOWS);
  function answererIn(window: PixelBox) {
    const isWhole = window.width === image.width && window.height === image.height;
    return (isWhole ? rememberWhole : rememberPart)(JSON.stringify(window), async () =>
      answerer(sam, await sam.encode(pictureTensor(pictureOf(image, window))), window),
    );
  }

  /** Without a box, a first look at the whole image tells how large the object is. */
  async function closerWindow(prompt: CheckedPrompt): Promise<PixelBox> {
    const seen = prompt.box ?? boundsOf(await (await answererIn(whole))(prompt), whole);
    const corners: Vertex[] = seen
      ? [
          [seen[0], seen[1]],
          [seen[2], seen[3]],
        ]
      : [];
    const points = [...corners, ...prompt.points.map(({ x, y }): Vertex => [x, y])];
    return windowAround(shapeBounds({ kind: "spot", points }), image);
  }

  return {
    prepare: async () => void (await answererIn(whole)),
    async outline(given, { zoom = true } = {}) {
      const prompt = checkPrompt(given, image);
      const window = zoom ? await closerWindow(prompt) : whole;
      const candidate = await (await answererIn(window))(prompt);
      const { width, height } = image;
      const mask = new Uint8Array(width * height);
      const pixels = paintMask({ width, mask }, candidate, window, limitsOf(prompt, window));
      return { width, height, mask, pixels, score: candidate.score };
    },
  };
}

/** An object ends at its box, unless a click says that it goes on. */
function limitsOf({ box, points }: CheckedPrompt, { left, top, width, height }: PixelBox): Bounds {
  const holds =
    box &&
    points.every(({ x, y, inside }) => !inside || (x >= box[0] && x <= box[2] && y >= box[1] && y <= box[3]));
  return holds ? box : [left, top, left + width, top + height];
}
