import { shortList } from "../../core/wording.js";
import type { Note } from "./result.js";

const MOST_NAMES = 12;

/** `names` is empty when there are too many parameters to tell which are affected. */
export function separatedNote(names: readonly string[], othersRemain: boolean): Note {
  const withheld =
    names.length > 0
      ? `No finite estimate exists for ${shortList(names, MOST_NAMES)}`
      : "Some estimates are infinite, so all are withheld";
  const others = othersRemain ? " The other estimates are their finite limits." : "";
  return {
    code: "separated",
    message: `The classes are separated: the columns predict some rows, or all, with certainty. ${withheld}.${others} The model still classifies, but its probabilities of 0 and 1 are too sure.`,
  };
}

export function redundantNote(names: readonly string[]): Note {
  return {
    code: "redundant",
    message: `Set aside as constant, or as a combination of earlier columns: ${shortList(names, MOST_NAMES)}.`,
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
    message: `The model has ${parameters} parameters and inference is given for up to ${limit}, so standard errors, p-values and intervals are left out, and redundant columns are not looked for.`,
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
