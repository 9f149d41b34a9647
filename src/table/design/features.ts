import { InputError } from "../../core/input-error.js";
import { quote } from "../../core/wording.js";
import { categoriesOf, type LetterCase } from "./categories.js";
import { kindOf, mayBeIds } from "./column-kind.js";
import type { Variable } from "./encode.js";
import { numbersOf, type Survey } from "./survey.js";

/** Text with more categories than this is used only on request. */
const MOST_LEVELS = 200;

const UNUSABLE = {
  identifiers: "holds names or ids (most of its values differ)",
  dates: "holds dates or times",
  empty: "has no values",
};

export interface FeatureRequest {
  /** Whether the user listed the column among the features. */
  readonly listed: boolean;
  readonly categorical: boolean;
  readonly letterCase?: LetterCase;
}

/** A column as a feature; or nothing, and a note, if it was not asked for and cannot be one. */
export function readFeature(survey: Survey, request: FeatureRequest, notes: string[]): Variable | undefined {
  const { name } = survey.column;
  const at = { file: survey.table.name, column: name };
  const found = kindOf(survey);
  const isWantedNumber = request.listed && found !== "empty" && survey.wordCount === 0;
  const kind = request.categorical && found !== "empty" ? "categories" : isWantedNumber ? "numbers" : found;
  if (kind === "numbers" && !request.listed && mayBeIds(survey))
    notes.push(
      `${quote(name)} is used as a measurement, but may hold ids. If so, leave it out with \`exclude\`.`,
    );
  if (kind === "numbers") return { name, values: numbersOf(survey, { couldBeCategories: true }) };
  if (kind === "categories") {
    const categories = categoriesOf(survey, request.letterCase, notes);
    if (request.categorical || categories.levels.length <= MOST_LEVELS) return { name, ...categories };
    throw new InputError("too-many-categories", {
      at,
      problem: `the column has ${categories.levels.length} different values, and each would become a term`,
      remedy: "Leave it out with `exclude`, or name it in `categorical` if that is what you want.",
    });
  }
  if (request.listed) {
    throw new InputError("unusable-column", {
      at,
      problem: `the column ${UNUSABLE[kind]}`,
      remedy: `Take it out of \`features\`${kind === "empty" ? "" : ", or name it in `categorical` to give each value a term"}.`,
    });
  }
  notes.push(`Left out ${quote(name)}, which ${UNUSABLE[kind]}.`);
  return undefined;
}
