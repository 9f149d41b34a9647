import * as v from "valibot";
import { MOST_CLASSES } from "../checks.js";
import { weightedVote } from "../regression.js";

/** Only as much as the migration reads. Its result is checked in full. */
export const VERSION_1 = v.looseObject({
  seenClasses: v.pipe(v.array(v.unknown()), v.minLength(2), v.maxLength(MOST_CLASSES)),
  scale: v.looseObject({ pixels: v.number(), enlarge: v.boolean() }),
  finish: v.looseObject({ biases: v.unknown() }),
  cascade: v.pipe(v.array(v.unknown()), v.minLength(1), v.maxLength(8)),
  learned: v.optional(
    v.object({ networks: v.looseObject({}), decision: v.strictTuple([v.number(), v.number()]) }),
  ),
});

/** Version 1 had a list of regressions, and perhaps networks whose probabilities were weighed against the last one's. */
export function migrateVersion1({
  scale,
  finish,
  cascade,
  learned,
  ...rest
}: v.InferOutput<typeof VERSION_1>): object {
  const filters = { name: "filters" };
  const lastStage = cascade.slice(1).reduce<object>(
    (classifier, regression) => ({
      sources: [filters, { name: "context", classifier, filtered: true }],
      regression,
    }),
    { sources: [filters], regression: cascade[0] },
  );
  const [lead = 0, weight = 0] = learned?.decision ?? [];
  const vote = learned && {
    sources: [
      { name: "network", ...learned.networks },
      {
        name: "context",
        classifier: lastStage,
        filtered: false,
        windows: { lead, weight, biases: finish.biases },
      },
    ],
    regression: weightedVote([weight, lead], rest.seenClasses.length),
  };
  return {
    ...rest,
    version: 2,
    scale: { ...scale, leastPixels: scale.enlarge ? scale.pixels : 0, mostPixels: scale.pixels, fence: null },
    postprocessing: finish,
    ...(vote ?? lastStage),
  };
}
