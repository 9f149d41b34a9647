import type { LetterCase, Level } from "../../score/model.js";
import type { TableInput } from "../from-objects.js";

export interface CellMeanings {
  /** Further cells that mean "missing", such as `-999` or `unknown`. */
  readonly missing?: readonly string[];
  /** Cells that are values though they look missing, such as `NA` for North America or a real `999`. */
  readonly notMissing?: readonly string[];
  /** Default: `Male` and `male` are one category, and `AA` beside `Aa` is refused as ambiguous. */
  readonly letterCase?: LetterCase;
}

export interface RowChoice extends CellMeanings {
  /** A second table, whose columns are added to each row that has the same values in the columns `by`. */
  readonly join?: TableInput;
  /** `cow`, or `cow=animal` if the second table has another name for it. */
  readonly by?: string | readonly string[];
  /** Keeps only the rows that have these values. */
  readonly where?: Readonly<Record<string, Level>>;
}

export interface DesignOptions extends RowChoice {
  /** As in R: `low ~ age + race * smoke`. It takes the place of `target` and `features`. */
  readonly formula?: string;
  /** The column of classes. Default: the last, if it has two values or is the only one of text. */
  readonly target?: string;
  /** Default: every other column, but for names, ids and dates. */
  readonly features?: readonly string[];
  readonly exclude?: readonly string[];
  /** Columns to take as categories whatever they hold. */
  readonly categorical?: readonly string[];
  /** For some columns, the level that the others are set against. Default: the first, sorted. */
  readonly reference?: Readonly<Record<string, Level | boolean>>;
  /** The class to fit against the rest. */
  readonly positive?: Level | boolean;
  /** The column that says how many cases each row stands for. */
  readonly weights?: string;
  /** The column that is added to the log-odds as it is. */
  readonly offset?: string;
  /** The column of trials. The target is then a count of successes, or their share. */
  readonly trials?: string;
  /** The target's classes from low to high, for a proportional-odds model; `true` if they are numbers. */
  readonly ordinal?: readonly Level[] | true;
  /** The column that names each row's matched set, for a conditional model. */
  readonly strata?: string;
  /** The column that names groups of rows that are not independent, such as the images of one animal. */
  readonly cluster?: string;
  /** The rows are independent, even if a column repeats like an id. */
  readonly independent?: boolean;
  /** Keeps rows that miss a feature. A number becomes the median, and the gap gets a term of its own. */
  readonly impute?: boolean;
  /** Levels with fewer cases than this become one, `(other)`. */
  readonly poolRare?: number;
}
