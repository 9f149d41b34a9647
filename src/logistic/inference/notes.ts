import { shortList } from "../../core/wording.js";
import type { Note } from "./result.js";

const MOST_NAMES = 12;
const FEW_CLUSTERS = 20;

/** `names` is empty when there are too many parameters to tell which are affected. */
export function separatedNote(
  names: readonly string[],
  separating: readonly string[],
  othersRemain: boolean,
): Note {
  const cause =
    separating.length === 0
      ? "the columns predict some rows, or all, with certainty"
      : `${separating.length > 1 ? "each of " : ""}${shortList(separating, MOST_NAMES)} alone predicts some rows, or all, with certainty`;
  const withheld =
    names.length > 0
      ? `No finite estimate exists for ${shortList(names, MOST_NAMES)}.`
      : "Some estimates are infinite, so all are withheld.";
  const others = othersRemain
    ? " The other estimates are their finite limits."
    : separating.length > 0
      ? " Nothing is left for other columns to explain, so they have no estimates either."
      : "";
  return {
    code: "separated",
    message: `The classes are separated: ${cause}. ${withheld}${others} The model still classifies, but its probabilities of 0 and 1 are too sure.`,
  };
}

export function redundantNote(names: readonly string[], isMatched: boolean): Note {
  return {
    code: "redundant",
    message: `Set aside as constant${isMatched ? " within every matched set" : ""}, or as a combination of earlier columns: ${shortList(names, MOST_NAMES)}.`,
  };
}

export function fewClustersNote(clusters: number): Note | undefined {
  if (clusters >= FEW_CLUSTERS) return undefined;
  return {
    code: "few-clusters",
    message: `With only ${clusters} clusters, clustered standard errors tend to be too small, so read the p-values as optimistic.`,
  };
}

export function noProfileNote(names: readonly string[]): Note {
  return {
    code: "no-profile",
    message: `The likelihood is too flat to find a profile interval for ${shortList(names, MOST_NAMES)}: the data say almost nothing about them.`,
  };
}

export function tooManyParametersNote(parameters: number, limit: number): Note {
  return {
    code: "too-many-parameters",
    message: `The model has ${parameters} parameters and inference is given for up to ${limit}, so standard errors, p-values and intervals are left out, and redundant columns are not named.`,
  };
}

export const PENALISED: Note = {
  code: "penalised",
  message:
    "Standard errors, p-values and intervals are withheld: the penalty pulls the estimates towards 0, so the usual ones would be wrong.",
};

export const CLASS_WEIGHTS: Note = {
  code: "class-weights",
  message:
    "Standard errors, p-values and intervals are withheld: class weights are not counts of observations, so the usual ones would be wrong.",
};

export const SAMPLING_WEIGHTS: Note = {
  code: "sampling-weights",
  message:
    "The weights are taken as sampling weights, not as counts: each row is one observation, and the standard errors are robust.",
};

export const UNSETTLED: Note = {
  code: "iteration-limit",
  message:
    "The fit did not settle on one optimum, so the estimates are rough, and standard errors, p-values and intervals are withheld.",
};

export const WALD_INTERVALS: Note = {
  code: "wald-intervals",
  message:
    "The intervals are Wald's, since profiling a table of this size is slow. The two kinds differ mainly for terms that rest on few rows or events.",
};
