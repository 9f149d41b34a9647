import type { FitStatus, Model } from "../../logistic/model.js";
import type { LetterCase, Level } from "../design/categories.js";
import type { Design } from "../design/design.js";
import type { Feature } from "../design/encode.js";
import type { DesignOptions } from "../design/options.js";
import type { Table } from "../table.js";

export const MODEL_FORMAT = "thermologit-table-model";
export const MODEL_VERSION = 1;

/** All that prediction needs, as plain JSON data. `JSON.stringify` saves it and `parseTableModel` reads it back. */
export interface TableModel {
  readonly format: typeof MODEL_FORMAT;
  readonly version: typeof MODEL_VERSION;
  readonly target: string;
  /** With two classes, the reference and then the event; else all, sorted. */
  readonly classes: Level[];
  /** Whether the first of two classes stands for every label but the second. */
  readonly againstRest: boolean;
  /** With two classes, the probability from which a row is given the second. */
  readonly threshold: number;
  readonly features: Feature[];
  /** A number a term: one row, for the second class, with two classes; else a row a class. */
  readonly coefficients: number[][];
  readonly intercepts: number[];
  readonly status: FitStatus;
  /** The column that is added to the log-odds. */
  readonly offset?: string;
  /** How columns are found: by a header's names, by position among `columnCount`, or by LIBSVM index. */
  readonly columns: "named" | "positional" | "libsvm";
  readonly columnCount?: number;
  readonly missing: string[];
  readonly letterCase?: LetterCase;
}

export function toTableModel(
  fitted: Model,
  design: Design,
  table: Table,
  options: DesignOptions & { readonly threshold?: number },
): TableModel {
  const columns = table.pairs ? "libsvm" : table.header ? "named" : "positional";
  return {
    format: MODEL_FORMAT,
    version: MODEL_VERSION,
    target: design.target,
    classes: design.classes,
    againstRest: design.againstRest,
    threshold: options.threshold ?? 0.5,
    features: design.features,
    coefficients: fitted.coefficients,
    intercepts: fitted.intercepts,
    status: fitted.status,
    offset: design.offset,
    columns,
    columnCount: columns === "positional" ? table.columns.length : undefined,
    missing: [...(options.missing ?? [])],
    letterCase: options.letterCase,
  };
}

/** The model as `predictProba` takes it, with the indexes of the classes for labels. */
export function toLogisticModel({ classes, coefficients, intercepts, status }: TableModel): Model<number> {
  return { classes: classes.map((_, index) => index), coefficients, intercepts, status };
}
