import * as v from "valibot";
import { InputError } from "../core/input-error.js";
import { type ModelKind, readModelJson } from "../core/model-header.js";
import { type Stage, stageFeatures } from "./cascade/stage.js";
import { MOST_CLASSES } from "./checks.js";
import { TRAIT_COUNT } from "./confidence.js";
import { newPlanes } from "./features/canvas.js";
import { countFeatures } from "./features/feature.js";
import { architectureOf } from "./network/layers.js";
import { SEGMENTER_FORMAT, SEGMENTER_VERSION, type Segmenter } from "./segmenter.js";
import { MOST_PIXELS } from "./working-scale.js";

/** Several times the size of the largest model that training makes. */
const MOST_MODEL_BYTES = 32 * 2 ** 20;

const KIND: ModelKind = {
  format: SEGMENTER_FORMAT,
  version: SEGMENTER_VERSION,
  description: "a model of images",
  remedy: "Give a file that `thermologit train` wrote, or train again.",
};

const between = (least: number, most: number) => v.pipe(v.number(), v.minValue(least), v.maxValue(most));
const whole = (least: number, most: number) => v.pipe(between(least, most), v.integer());
const listOf = <Item extends v.GenericSchema>(item: Item, least: number, most: number) =>
  v.pipe(v.array(item), v.minLength(least), v.maxLength(most));
const numbers = v.array(between(-1e30, 1e30));

const stage = v.object({ knots: numbers, weights: v.array(numbers), intercepts: numbers });

const schema = v.object({
  format: v.literal(SEGMENTER_FORMAT),
  version: v.literal(SEGMENTER_VERSION),
  classes: listOf(v.string(), 2, 255),
  seenClasses: listOf(whole(0, 254), 2, MOST_CLASSES),
  unseenClasses: v.array(v.string()),
  unit: v.picklist(["celsius", "relative"]),
  pictures: v.boolean(),
  labelledShare: between(0, 1),
  scale: v.object({
    pixels: whole(64, MOST_PIXELS),
    enlarge: v.boolean(),
    extremes: v.boolean(),
    leastRange: between(0, 1e30),
  }),
  heldOutIoU: v.nullable(between(0, 1)),
  finish: v.object({
    snap: v.boolean(),
    biases: numbers,
    leastPart: between(0, 1),
    largestHole: between(0, 1),
  }),
  familiarity: v.object({
    means: v.pipe(numbers, v.length(TRAIT_COUNT)),
    deviations: listOf(between(1e-6, 1e6), TRAIT_COUNT, TRAIT_COUNT),
  }),
  cascade: listOf(stage, 1, 8),
  learned: v.optional(
    v.object({
      networks: v.object({
        widths: listOf(whole(1, 8), 1, 8),
        weights: listOf(v.pipe(v.string(), v.regex(/^[A-Za-z0-9+/]*={0,2}$/)), 1, 8),
      }),
      decision: v.strictTuple([between(0, 1e6), between(0, 1e6)]),
    }),
  ),
});

/** Reads the JSON of a saved model, and checks all of it. `file` is for messages. */
export function parseSegmenter(text: string, file?: string): Segmenter {
  checkModelSize(text.length, file);
  const parsed = v.safeParse(schema, readModelJson(text, KIND, file), { abortEarly: true });
  const damaged = parsed.success ? misfit(parsed.output) : v.getDotPath(parsed.issues[0]);
  if (parsed.success && !damaged) return parsed.output;
  throw new InputError("bad-model", {
    at: { file },
    problem: `the model is damaged at "${damaged}"`,
    remedy: KIND.remedy,
  });
}

export function checkModelSize(bytes: number, file?: string): void {
  if (bytes <= MOST_MODEL_BYTES) return;
  const problem = `this is not a model, since it is larger than ${MOST_MODEL_BYTES / 2 ** 20} MiB`;
  throw new InputError("model-too-large", { at: { file }, problem, remedy: KIND.remedy });
}

/** The first field whose size does not fit the others. The kernels trust these sizes. */
function misfit({ classes, seenClasses, finish, cascade, learned }: Segmenter): string | undefined {
  const count = seenClasses.length;
  if (seenClasses.some((index, i) => index >= classes.length || index <= seenClasses[i - 1]))
    return "seenClasses";
  if (finish.biases.length !== count) return "finish.biases";
  const fits = ({ knots, weights, intercepts }: Stage, features: number) =>
    knots.length === 2 * features &&
    intercepts.length === count - 1 &&
    weights.length === count - 1 &&
    weights.every((row) => row.length === 3 * features);

  const cascadeFeatures = (index: number) =>
    countFeatures((canvas) => {
      const scene = { ...canvas, level: newPlanes(canvas), left: 0, top: 0, whole: canvas };
      return stageFeatures(canvas, scene, count, index ? newPlanes(canvas, count) : undefined);
    });
  if (!cascade.every((each, index) => fits(each, cascadeFeatures(index)))) return "cascade";
  if (!learned) return undefined;

  const bytes = 4 * architectureOf(learned.networks.widths, count).weightCount;
  const complete = learned.networks.weights.every(({ length }) => length === 4 * Math.ceil(bytes / 3));
  return complete ? undefined : "learned.networks";
}
