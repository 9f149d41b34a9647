// Apart from the other checks, so that the commands can ask without loading the solver.
import { type Conflict, findConflict, MODEL_CONFLICTS } from "../../logistic/option-conflicts.js";

const CONFLICTS: readonly Conflict[] = [
  ...MODEL_CONFLICTS,
  ["solver", ["l1", "l2", "firth", "cv", "weights", "classWeights", "offset", "level", "intervals"]],
  ["solver", ["trials", "ordinal", "strata", "cluster", "robust"]],
  ["cv", ["l1", "l2", "firth", "ordinal", "strata"]],
  ["formula", ["target", "features"]],
  ["positive", ["trials", "ordinal"]],
  ["independent", ["cluster"]],
];
/** An option, and those of which it needs one to have an effect. */
const COMPANIONS: readonly [string, string[]][] = [
  ["learningRate", ["solver"]],
  ["epochs", ["solver"]],
  ["l1Ratio", ["cv"]],
  ["standardize", ["l1", "l2", "cv"]],
  ["weightKind", ["weights"]],
  ["join", ["by"]],
  ["by", ["join"]],
];

/** Why some options cannot be given together, if they cannot. */
export function findTableConflict(options: Readonly<Record<string, unknown>>): string | undefined {
  for (const [name, needed] of COMPANIONS) {
    if ((options[name] ?? false) !== false && needed.every((other) => options[other] === undefined))
      return `\`${name}\` can only be used with \`${needed.join("` or `")}\``;
  }
  return findConflict(options, CONFLICTS);
}
