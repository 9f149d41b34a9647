import * as v from "valibot";
import { InputError } from "../core/input-error.js";
import { type ModelKind, readModelJson } from "../core/model-header.js";
import { MOST_CLASSES } from "./checks.js";
import { type Classifier, countFeatures, type Source } from "./classifier.js";
import { TRAIT_COUNT } from "./confidence.js";
import { MOST_PIXELS } from "./image/working-scale.js";
import { architectureOf } from "./network/layers.js";
import { SEGMENTER_FORMAT, SEGMENTER_VERSION, type Segmenter } from "./segmenter.js";
import { migrateVersion1, VERSION_1 } from "./version-1/migrate.js";

/** Several times the size of the largest model that training makes. */
const MOST_MODEL_BYTES = 32 * 2 ** 20;
/** How many classifiers may lie within one another. */
const MOST_DEPTH = 9;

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
const base64 = v.pipe(v.string(), v.regex(/^[A-Za-z0-9+/]*={0,2}$/));

function classifierFields(depth: number) {
  const classifier: v.GenericSchema<Classifier> = v.lazy(() =>
    depth > 0 ? v.object(classifierFields(depth - 1)) : v.never(),
  );
  const source = v.variant("name", [
    v.object({ name: v.literal("filters") }),
    v.object({
      name: v.literal("network"),
      widths: listOf(whole(1, 8), 1, 8),
      weights: listOf(base64, 1, 8),
    }),
    v.object({
      name: v.literal("context"),
      classifier,
      filtered: v.boolean(),
      windows: v.optional(v.object({ lead: between(0, 1e6), weight: between(0, 1e6), biases: numbers })),
    }),
  ]);
  return {
    sources: listOf(source, 1, 4),
    regression: v.object({ knots: numbers, weights: v.array(numbers), intercepts: numbers }),
  };
}

const SCHEMA = v.object({
  format: v.literal(SEGMENTER_FORMAT),
  version: v.literal(SEGMENTER_VERSION),
  classes: listOf(v.string(), 2, 255),
  seenClasses: listOf(whole(0, 254), 2, MOST_CLASSES),
  unseenClasses: v.array(v.string()),
  unit: v.picklist(["celsius", "relative"]),
  pictures: v.boolean(),
  labelledShare: between(0, 1),
  scale: v.object({
    leastPixels: whole(0, MOST_PIXELS),
    mostPixels: whole(64, MOST_PIXELS),
    extremes: v.boolean(),
    leastRange: between(0, 1e30),
  }),
  heldOutIoU: v.nullable(between(0, 1)),
  postprocessing: v.object({
    snap: v.boolean(),
    biases: numbers,
    leastPart: between(0, 1),
    largestHole: between(0, 1),
  }),
  familiarity: v.object({
    means: v.pipe(numbers, v.length(TRAIT_COUNT)),
    deviations: listOf(between(1e-6, 1e6), TRAIT_COUNT, TRAIT_COUNT),
  }),
  ...classifierFields(MOST_DEPTH),
});

/** Reads the JSON of a saved model of any version, and checks all of it. `file` is for messages. */
export function parseSegmenter(text: string, file?: string): Segmenter {
  checkModelSize(text.length, file);
  const damagedAt = (field: string | null) =>
    new InputError("bad-model", {
      at: { file },
      problem: `the model is damaged at "${field}"`,
      remedy: KIND.remedy,
    });
  function parse<Schema extends v.GenericSchema>(schema: Schema, json: unknown): v.InferOutput<Schema> {
    const parsed = v.safeParse(schema, json, { abortEarly: true });
    if (!parsed.success) throw damagedAt(v.getDotPath(parsed.issues[0]));
    return parsed.output;
  }

  const json = readModelJson(text, KIND, file);
  const isVersion1 = v.is(v.object({ version: v.literal(1) }), json);
  const model = parse(SCHEMA, isVersion1 ? migrateVersion1(parse(VERSION_1, json)) : json);
  const field = misfit(model);
  if (field) throw damagedAt(field);
  return model;
}

export function checkModelSize(bytes: number, file?: string): void {
  if (bytes <= MOST_MODEL_BYTES) return;
  const problem = `this is not a model, since it is larger than ${MOST_MODEL_BYTES / 2 ** 20} MiB`;
  throw new InputError("model-too-large", { at: { file }, problem, remedy: KIND.remedy });
}

/** The first field whose size does not fit the others. The kernels trust these sizes. */
function misfit(model: Segmenter): string | undefined {
  const classes = model.seenClasses.length;
  if (
    model.seenClasses.some((index, i) => index >= model.classes.length || index <= model.seenClasses[i - 1])
  )
    return "seenClasses";
  if (model.postprocessing.biases.length !== classes) return "postprocessing.biases";
  return classifierFits(model, classes) ? undefined : "sources";
}

function classifierFits({ sources, regression }: Classifier, classes: number): boolean {
  if (!sources.every((source) => sourceFits(source, classes))) return false;
  const features = countFeatures(sources, classes);
  return (
    regression.knots.length === 2 * features &&
    regression.intercepts.length === classes - 1 &&
    regression.weights.length === classes - 1 &&
    regression.weights.every((row) => row.length === 3 * features)
  );
}

function sourceFits(source: Source, classes: number): boolean {
  if (source.name === "context")
    return (
      (source.windows?.biases.length ?? classes) === classes && classifierFits(source.classifier, classes)
    );
  if (source.name !== "network") return true;
  const bytes = 4 * architectureOf(source.widths, classes).weightCount;
  return source.weights.every(({ length }) => length === 4 * Math.ceil(bytes / 3));
}
