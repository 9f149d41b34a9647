import type { NetworkOptions } from "../backbone.js";
import { floats, integers, type Tensor } from "../onnx/graph.js";
import { createSession } from "../onnx/session.js";
import type { Weights } from "../weights.js";
import { CANDIDATES, decoderGraph } from "./decoder.js";
import { encoderGraph } from "./encoder.js";

/** SAM was trained at 1,024 pixels. Half of that has a quarter of the tokens, for about 0.02 IoU. */
const SIZE = 512;
export const MASK_SIDE = SIZE / 4;

/** What the encoder makes of a picture: 4 MB. */
export type Embedding = Record<"fine" | "medium" | "coarse", Tensor>;

/** A place as fractions of the picture's width and height, and a `ROLE`. */
export interface Cue {
  readonly x: number;
  readonly y: number;
  readonly role: number;
}

export interface Candidate {
  /** `MASK_SIDE` × `MASK_SIDE` over the picture, positive inside the object. */
  readonly logits: Float32Array;
  /** The IoU that the network expects of it. */
  readonly score: number;
}

export interface Sam {
  encode(picture: Tensor): Promise<Embedding>;
  decode(embedding: Embedding, cues: readonly Cue[], previous?: Candidate): Promise<Candidate[]>;
  release(): Promise<void>;
}

export async function createSam(weights: Weights, options: NetworkOptions): Promise<Sam> {
  const { precision = "int8" } = options;
  const encoder = await createSession(encoderGraph(weights, SIZE, precision), options);
  const decoder = await createSession(decoderGraph(weights, SIZE), options);
  const cells = MASK_SIDE ** 2;
  return {
    encode: (picture) => encoder.run({ picture }),
    async decode(embedding, cues, previous) {
      const { logits, scores } = await decoder.run({
        ...embedding,
        points: floats(
          cues.flatMap(({ x, y }) => [x, y]),
          [cues.length, 2],
        ),
        roles: integers(cues.map(({ role }) => role)),
        previous: { shape: [1, 1, MASK_SIDE, MASK_SIDE], data: previous?.logits ?? new Float32Array(cells) },
        hasPrevious: floats([previous ? 1 : 0]),
      });
      return Array.from({ length: CANDIDATES }, (_, i) => ({
        logits: logits.data.slice(i * cells, (i + 1) * cells),
        score: scores.data[i],
      }));
    },
    async release() {
      await encoder.release();
      await decoder.release();
    },
  };
}
