/** A constant, a column's name, or an operator with its operands: `["log", ["+", "dose", 1]]`. */
export type Expression = number | string | [Operator, Expression] | [Operator, Expression, Expression];

export const FUNCTIONS = {
  log: Math.log,
  log2: Math.log2,
  log10: Math.log10,
  log1p: Math.log1p,
  exp: Math.exp,
  sqrt: Math.sqrt,
  abs: Math.abs,
  sin: Math.sin,
  cos: Math.cos,
};

type Binary = (a: number, b: number) => number;

export const COMPARISONS = {
  "<": (a, b) => Number(a < b),
  "<=": (a, b) => Number(a <= b),
  ">": (a, b) => Number(a > b),
  ">=": (a, b) => Number(a >= b),
  "==": (a, b) => Number(a === b),
  "!=": (a, b) => Number(a !== b),
} satisfies Record<string, Binary>;

export const OPERATORS = {
  ...FUNCTIONS,
  ...COMPARISONS,
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "^": (a, b) => a ** b,
  pmin: Math.min,
  pmax: Math.max,
} satisfies Record<string, Binary>;

export type Operator = keyof typeof OPERATORS;

/** An expression's value in each row. It is NaN wherever an operand is. */
export function evaluate(
  expression: Expression,
  column: (name: string) => Float64Array,
  rows: number,
): Float64Array {
  if (typeof expression === "string") return column(expression);
  if (typeof expression === "number") return new Float64Array(rows).fill(expression);
  const [operator, ...operands] = expression;
  const [a, b = a] = operands.map((operand) => evaluate(operand, column, rows));
  const apply: Binary = OPERATORS[operator];
  return a.map((left, row) =>
    Number.isNaN(left) || Number.isNaN(b[row]) ? Number.NaN : apply(left, b[row]),
  );
}

/** The names of the columns that an expression reads. */
export function columnsOf(expression: Expression = 0): string[] {
  if (typeof expression === "object") return expression.slice(1).flatMap(columnsOf);
  return typeof expression === "string" ? [expression] : [];
}

/** Those that the variables of a term read. */
export function columnsIn(term: readonly { readonly value: Expression }[]): string[] {
  return term.flatMap(({ value }) => columnsOf(value));
}
