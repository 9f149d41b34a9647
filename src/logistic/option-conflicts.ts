// It imports nothing, so that the commands can ask without loading the solver.

/** An option, those that it cannot be used with, and perhaps why. */
export type Conflict = readonly [option: string, others: readonly string[], reason?: string];

export const MODEL_CONFLICTS: readonly Conflict[] = [
  ["trials", ["ordinal", "strata"], "each chooses a different model"],
  ["ordinal", ["strata"], "each chooses a different model"],
  ["ordinal", ["intercept"], "the cut-points are that model's intercepts"],
  ["ordinal", ["classWeights", "start"], "an ordinal model does not take it"],
  ["strata", ["weights", "classWeights"], "each row of a matched set is one subject"],
  ["firth", ["l1", "l2"], "Firth's method is a penalty itself"],
  ["firth", ["ordinal", "strata"], "Firth's method is for independent rows of two classes"],
  [
    "intervals",
    ["robust", "clusters", "cluster"],
    "profile intervals trust the likelihood, and robust errors do not",
  ],
];

/** Why some options cannot be given together, if they cannot. */
export function findConflict(options: object, conflicts = MODEL_CONFLICTS): string | undefined {
  const { intercept, intervals, ...flags }: Record<string, unknown> = { ...options };
  const isSet: Record<string, unknown> = {
    ...flags,
    intercept: intercept === false,
    intervals: intervals === "profile",
  };
  for (const [option, others, reason] of conflicts) {
    const other = isSet[option] && others.find((name) => isSet[name]);
    if (other) return `\`${option}\` cannot be used with \`${other}\`${reason ? `: ${reason}` : ""}`;
  }
  return undefined;
}
