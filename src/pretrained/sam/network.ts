import type { Precision } from "../layers.js";
import { floats, integers, type Tensor } from "../onnx/graph.js";
import { createSession, type RuntimeOptions } from "../onnx/session.js";
import type { Weights } from "../weights.js";
import { CANDIDATES, decoderGraph } from "./decoder.js";
import { encoderGraph } from "./encoder.js";

/** What the encoder makes of a picture: 4 MB. */
export type Embedding = Record<"fine" | "medium" | "coarse", Tensor>;

/** A place as fractions of the picture's width and height, and a `ROLE`. */
export interface Cue {
  readonly x: number;
  readonly y: number;
  readonly role: number;
}

export interface Candidate {
  /** A square grid over the picture, positive inside the object. */
  readonly logits: Float32Array;
  /** The IoU that the network expects of it. */
  readonly score: number;
}

export interface Sam {
  encode(picture: Tensor): Promise<Embedding>;
  decode(embedding: Embedding, cues: readonly Cue[], previous?: Candidate): Promise<Candidate[]>;
  release(): Promise<void>;
}

export async function createSam(
  weights: Weights,
  size: number,
  precision: Precision,
  options: RuntimeOptions,
): Promise<Sam> {
  const encoder = await createSession(encoderGraph(weights, size, precision), options);
  const decoder = await createSession(decoderGraph(weights, size), options);
  const side = size / 4;
  const cells = side * side;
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
        previous: { shape: [1, 1, side, side], data: previous?.logits ?? new Float32Array(cells) },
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
