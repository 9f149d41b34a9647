import { kernels } from "../../kernels/instance.js";
import { allocateCopy } from "../../kernels/memory.js";
import type { DenseMatrix } from "../../logistic/matrix.js";
import type { Model } from "../../logistic/model.js";
import type { Stage } from "./stage.js";

/** How features became standardised columns: (max(x, knot) − centre) · scale. */
export interface HingeBasis {
  readonly knots: number[];
  readonly centres: number[];
  readonly scales: number[];
}

const PROBE_ROWS = 512;

/**
 * In place: each row has its features in its first third, and gets their hinges in the rest. Knots lie at
 * the terciles. Columns are standardised, so that one penalty suits them all.
 */
export function expandHinges({ rows, columns, data }: DenseMatrix): HingeBasis {
  const count = columns / 3;
  const basis = { knots: new Array(2 * count), centres: new Array(columns), scales: new Array(columns) };
  const probe = new Float32Array(Math.min(rows, PROBE_ROWS));
  for (let feature = 0; feature < count; feature++) {
    for (let i = 0; i < probe.length; i++)
      probe[i] = data[Math.floor((i * rows) / probe.length) * columns + feature];
    probe.sort();
    const whole = moments(probe, -Infinity);
    for (const hinge of [0, 1, 2]) {
      const knot = hinge === 0 ? -Infinity : probe[Math.floor((hinge * probe.length) / 3)];
      const { mean, deviation } = moments(probe, knot);
      if (hinge > 0) basis.knots[(hinge - 1) * count + feature] = knot;
      basis.centres[hinge * count + feature] = mean;
      // A hinge that hardly varies here must not be magnified: it may vary a lot in another image.
      basis.scales[hinge * count + feature] = 1 / (Math.max(deviation, whole.deviation / 2) + 1e-4);
    }
  }
  const stored = (values: number[]) => allocateCopy(Float32Array, values).byteOffset;
  kernels().expandHinges(
    data.byteOffset,
    rows,
    count,
    stored(basis.knots),
    stored(basis.centres),
    stored(basis.scales),
  );
  return basis;
}

function moments(values: Float32Array, least: number): { mean: number; deviation: number } {
  let total = 0;
  let squares = 0;
  for (let i = 0; i < values.length; i++) {
    const value = Math.max(values[i], least);
    total += value;
    squares += value * value;
  }
  const mean = total / values.length;
  return { mean, deviation: Math.sqrt(Math.max(0, squares / values.length - mean * mean)) };
}

/** The fitted model in terms of the raw features, as log-odds against the first class. */
export function stageOf({ coefficients, intercepts }: Model, { knots, centres, scales }: HingeBasis): Stage {
  const binary = coefficients.length === 1;
  const rows = binary ? [0] : coefficients.map((_, k) => k).slice(1);
  const weights = rows.map((k) =>
    scales.map((scale, j) => scale * (coefficients[k][j] - (binary ? 0 : coefficients[0][j]))),
  );
  return {
    knots,
    weights,
    intercepts: rows.map((k, row) =>
      weights[row].reduce(
        (total, weight, j) => total - weight * centres[j],
        intercepts[k] - (binary ? 0 : intercepts[0]),
      ),
    ),
  };
}
