// From columns to the entries of the design matrix. Fitting and scoring both go through here.
import { evaluate } from "./expression.js";
import type { Basis, Encoding, FormulaTerm } from "./model.js";

/** Some rows of a table. Each named column has its numbers, or its indexes into `levels`, with NaN if missing. */
export interface Values {
  readonly rows: number;
  readonly columns: ReadonlyMap<string, Float64Array>;
}

/**
 * One entry of each row of the design matrix: row i has `values[i]` in the column `column + shifts[i]`.
 * A category takes one slot however many levels it has, so its cost does not grow with them.
 */
export interface Slot {
  readonly column: number;
  readonly shifts?: Int32Array;
  readonly values: Float64Array;
}

/** Adjacent columns of the design matrix. */
export interface Block {
  readonly width: number;
  readonly slots: Slot[];
}

export function termsOf({ features, terms }: Encoding): FormulaTerm[] {
  return terms ?? features.map(({ name }) => [{ name, value: name }]);
}

/** A block for each term. */
export function encodeTerms(encoding: Encoding, { rows, columns }: Values): Block[] {
  const features = new Map<unknown, Encoding["features"][number]>(
    encoding.features.map((feature) => [feature.name, feature]),
  );
  const stored = (name: string) => columns.get(name) as Float64Array;
  const filled = (name: string) => {
    const { fill, levels } = features.get(name) ?? {};
    if (fill === undefined) return stored(name);
    const standIn = levels ? levels.indexOf(fill) : Number(fill);
    return stored(name).map((value) => (Number.isNaN(value) ? standIn : value));
  };
  return termsOf(encoding).map((term) =>
    term
      .map(({ value, basis, allLevels, marksMissing }): Block => {
        const values = evaluate(value, marksMissing ? stored : filled, rows);
        if (marksMissing) return numberBlock([values.map((cell) => Number(Number.isNaN(cell)))]);
        const levels = features.get(value)?.levels;
        if (levels) return categoryBlock(values, levels.length, allLevels ? 0 : 1);
        return numberBlock(basis ? applyBasis(basis, values) : [values]);
      })
      .reduce(interact),
  );
}

function numberBlock(columns: Float64Array[]): Block {
  return { width: columns.length, slots: columns.map((values, column) => ({ column, values })) };
}

/** A column of 0s and 1s for each level from `first` on. */
function categoryBlock(indexes: Float64Array, levels: number, first: number): Block {
  const shifts = new Int32Array(indexes.length);
  const values = new Float64Array(indexes.length);
  for (let row = 0; row < indexes.length; row++) {
    shifts[row] = Math.max(indexes[row] - first, 0);
    // 0 for the reference level, NaN for a missing one, and else 1.
    values[row] = Math.min(indexes[row] - first + 1, 1);
  }
  return { width: levels - first, slots: [{ column: 0, shifts, values }] };
}

function applyBasis({ knots, polynomials }: Basis, x: Float64Array): Float64Array[] {
  return polynomials.map((pieces) =>
    x.map((value) => {
      const knot = knots.findLastIndex((start) => start <= value);
      const distance = value - knots[Math.max(knot, 0)];
      return pieces[knot + 1].reduceRight((sum, coefficient) => sum * distance + coefficient, 0);
    }),
  );
}

/** Every column of `a` times every column of `b`. As in R, those of `a` change faster. */
function interact(a: Block, b: Block): Block {
  const slots = b.slots.flatMap((right) =>
    a.slots.map((left) => ({
      column: left.column + a.width * right.column,
      shifts: (left.shifts ?? right.shifts)?.map(
        (_, row) => (left.shifts?.[row] ?? 0) + a.width * (right.shifts?.[row] ?? 0),
      ),
      values: left.values.map((value, row) => value * right.values[row]),
    })),
  );
  return { width: a.width * b.width, slots };
}

/** The blocks side by side: the whole design matrix. */
export function joinBlocks(blocks: readonly Block[]): Block {
  const slots: Slot[] = [];
  let width = 0;
  for (const block of blocks) {
    for (const slot of block.slots) slots.push({ ...slot, column: width + slot.column });
    width += block.width;
  }
  return { width, slots };
}
