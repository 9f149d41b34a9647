import type { LetterCase, Level } from "./categories.js";

export interface CellMeanings {
  /** Further cells that mean "missing", such as `-999` or `unknown`. */
  readonly missing?: readonly string[];
  /** Default: `Male` and `male` are one category, and `AA` beside `Aa` is refused as ambiguous. */
  readonly letterCase?: LetterCase;
}

export interface DesignOptions extends CellMeanings {
  /** The column of classes. Default: the last, if it has two values or is the only one of text. */
  readonly target?: string;
  /** Default: every other column, but for names, ids and dates. */
  readonly features?: readonly string[];
  readonly exclude?: readonly string[];
  /** Columns to take as categories whatever they hold. */
  readonly categorical?: readonly string[];
  /** The class to fit against the rest. */
  readonly positive?: Level | boolean;
  /** The column that says how many cases each row stands for. */
  readonly weights?: string;
  /** The column that is added to the log-odds as it is. */
  readonly offset?: string;
}
