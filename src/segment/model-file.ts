import * as v from "valibot";
import { InputError } from "../core/input-error.js";
import { type ModelKind, readModelJson } from "../core/model-header.js";
import { MOST_CLASSES } from "./checks.js";
import { type Classifier, countFeatures, findSource, type Source } from "./classifier.js";
import { TRAIT_COUNT } from "./confidence.js";
import { BLOCK_CHANNELS, haveSameSettings } from "./embedding.js";
import { MOST_PIXELS } from "./image/working-scale.js";
import { architectureOf } from "./network/layers.js";
import type { LinearModel } from "./regression.js";
import { planeCountOf, SEGMENTER_FORMAT, SEGMENTER_VERSION, type Segmenter } from "./segmenter.js";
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

const linearModel = { weights: v.array(numbers), intercepts: numbers };
const iou = v.nullable(between(0, 1));
const count = whole(0, 1e9);
const limits = v.nullable(
  v.object({ bias: v.number(), lower: v.nullable(v.number()), upper: v.nullable(v.number()) }),
);
const unit = v.picklist(["celsius", "relative"]);

function classifierFields(depth: number) {
  const classifier: v.GenericSchema<Classifier> = v.lazy(() =>
    depth > 0 ? v.object(classifierFields(depth - 1)) : v.never(),
  );
  const source = v.variant("name", [
    v.object({ name: v.literal("filters") }),
    v.object({ name: v.literal("temperature") }),
    v.object({
      name: v.literal("backbone"),
      size: whole(14, 1400),
      blocks: listOf(whole(1, 12), 1, 12),
      probes: listOf(v.object(linearModel), 1, 4),
      filtered: v.boolean(),
    }),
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
    regression: v.object({ knots: numbers, ...linearModel }),
  };
}

const SCHEMA = v.object({
  format: v.literal(SEGMENTER_FORMAT),
  version: v.literal(SEGMENTER_VERSION),
  classes: listOf(v.string(), 2, 255),
  seenClasses: listOf(whole(0, 254), 2, MOST_CLASSES),
  unseenClasses: v.array(v.string()),
  unit,
  pictures: v.boolean(),
  labelledShare: between(0, 1),
  scale: v.object({
    frame: v.optional(v.object({ width: whole(1, 1e9), height: whole(1, 1e9) })),
    fence: v.nullable(between(0, 1e30)),
    leastPixels: whole(0, MOST_PIXELS),
    mostPixels: whole(64, MOST_PIXELS),
    extremes: v.boolean(),
    leastRange: between(0, 1e30),
  }),
  heldOutIoU: iou,
  postprocessing: v.object({
    snap: v.optional(v.boolean()),
    biases: numbers,
    leastPart: v.optional(between(0, 1)),
    largestHole: v.optional(between(0, 1)),
  }),
  familiarity: v.object({
    means: v.pipe(numbers, v.length(TRAIT_COUNT)),
    deviations: listOf(between(1e-6, 1e6), TRAIT_COUNT, TRAIT_COUNT),
  }),
  objects: v.optional(
    v.object({ rimmed: listOf(whole(1, MOST_CLASSES), 1, MOST_CLASSES), leastCore: between(0, 1e30) }),
  ),
  training: v.optional(
    v.object({
      heldOut: count,
      byGroup: v.boolean(),
      isQuick: v.boolean(),
      unlabelled: count,
      backbone: v.nullable(v.object({ iouWith: iou, iouWithout: iou, agreement: iou })),
      errors: v.array(
        v.object({
          class: v.string(),
          unit,
          images: count,
          missed: count,
          mean: limits,
          max: limits,
          hottestMean: limits,
        }),
      ),
    }),
  ),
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
  if (model.objects?.rimmed.some((index) => index >= classes)) return "objects.rimmed";
  return classifierFits(model, model) ? undefined : "sources";
}

function hasShape({ weights, intercepts }: LinearModel, planes: number, columns: number): boolean {
  return (
    intercepts.length === planes - 1 &&
    weights.length === planes - 1 &&
    weights.every((row) => row.length === columns)
  );
}

function classifierFits({ sources, regression }: Classifier, model: Segmenter): boolean {
  const planes = planeCountOf(model);
  const features = countFeatures(sources, planes);
  return (
    regression.knots.length === 2 * features &&
    hasShape(regression, planes, 3 * features) &&
    sources.every((source) => sourceFits(source, model))
  );
}

function sourceFits(source: Source, model: Segmenter): boolean {
  const planes = planeCountOf(model);
  switch (source.name) {
    case "context":
      return (source.windows?.biases.length ?? planes) === planes && classifierFits(source.classifier, model);
    case "network": {
      const bytes = 4 * architectureOf(source.widths, planes).weightCount;
      return source.weights.every(({ length }) => length === 4 * Math.ceil(bytes / 3));
    }
    case "backbone":
      return (
        // One embedding serves the whole model.
        haveSameSettings(source, findSource(model, "backbone") ?? source) &&
        Number.isInteger(Math.sqrt(source.probes.length)) &&
        source.probes.every((probe) => hasShape(probe, planes, BLOCK_CHANNELS * source.blocks.length))
      );
    default:
      return true;
  }
}
