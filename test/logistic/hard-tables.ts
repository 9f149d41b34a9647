// Tables that are hard for a solver, and a plain Newton solver to judge it by. Each table has easy columns, which the
// reference fits, and hard ones, which are an exact linear transform of them and so have the same optimum.
import { seededRandom, standardNormal } from "../../src/core/random.js";
import { fit, infer, sigmoid } from "../../src/logistic/index.js";
import { toSparse } from "./reference.js";

const dot = (a, b) => a.reduce((sum, value, j) => sum + value * b[j], 0);
const softplus = (u) => Math.max(u, 0) + Math.log1p(Math.exp(-Math.abs(u)));

export function hardTable(seed) {
  const random = seededRandom(seed);
  const pick = (...choices) => choices[Math.floor(random() * choices.length)];
  const normal = () => standardNormal(random);
  const rows = pick(60, 200, 200, 600, 600, 2500, 12_000);
  // Each kind gives its easy values, the spread that its effect is scaled by, and `hard = origin + earlier + easy`.
  const kinds = {
    normal: () => [{ draw: normal, spread: 1 }],
    heavyTail: () => [
      {
        draw: pick(
          () => Math.exp(3 * normal()),
          () => normal() / normal() ** 2,
        ),
        spread: 5,
      },
    ],
    rareLevel: () => [{ draw: () => Number(random() < 8 / rows), spread: 1 }],
    commonLevel: () => [{ draw: () => Number(random() > 8 / rows), spread: 1 }],
    farFromZero: () => [
      { draw: () => Math.round(30 * normal()), spread: 30, origin: pick(2e3, 1.7e9, 1.7e12) },
    ],
    timestamps: () => [
      { draw: () => Math.round(1e10 * normal()), spread: 1e10, origin: 1.7e12 },
      { draw: () => Math.round(1000 * random()), spread: 300, addsEarlier: true },
    ],
    nearDuplicate(size = pick(2 ** -10, 2 ** -18, 2 ** -26)) {
      const onGrid = (value) => Math.round(value * 2 ** 10) / 2 ** 10;
      return [
        { draw: () => onGrid(normal()), spread: 1 },
        { draw: () => size * onGrid(normal()), spread: size, addsEarlier: true },
      ];
    },
  };
  const columns = Array.from({ length: pick(1, 2, 3, 5) }, () => pick(...Object.values(kinds))()).flat();
  const truth = [
    pick(0, 0, -2, Math.log(6 / rows)),
    ...columns.map(({ spread }) => (pick(0.3, 1) * normal()) / spread),
  ];
  const orders = pick(3, 6, 10);
  const drawWeight = pick(
    () => 1,
    () => Math.round(10 ** (orders * random())),
    () => (random() < 0.03 ? 10 ** orders : 1),
    (label) => (label ? 1 : Math.round(10 ** (orders * random()))),
  );
  const cases = Array.from({ length: rows }, (_, row) => {
    const easy = [1, ...columns.map(({ draw }) => draw())];
    const label = row < 2 ? row : Number(random() < sigmoid(dot(easy, truth)));
    const hard = [];
    for (const [j, { origin = 0, addsEarlier }] of columns.entries())
      hard.push(origin + (addsEarlier ? hard[j - 1] : 0) + easy[j + 1]);
    return { easy, hard, label, weight: drawWeight(label) };
  });
  cases.sort(
    pick(
      () => 0,
      (a, b) => a.label - b.label,
      (a, b) => a.easy[1] - b.easy[1],
      (a, b) => a.weight - b.weight,
    ),
  );
  /** Coefficients of the easy columns as those of the hard ones, and back. */
  const toHard = ([intercept, ...slopes]) => {
    const own = slopes.map((slope, j) => slope - (columns[j + 1]?.addsEarlier ? slopes[j + 1] : 0));
    return [
      intercept -
        dot(
          slopes,
          columns.map(({ origin = 0 }) => origin),
        ),
      ...own,
    ];
  };
  const toEasy = ([intercept, ...own]) => {
    const slopes = own.map((slope, j) => slope + (columns[j + 1]?.addsEarlier ? own[j + 1] : 0));
    return [
      intercept +
        dot(
          slopes,
          columns.map(({ origin = 0 }) => origin),
        ),
      ...slopes,
    ];
  };
  return { cases, toEasy, toHard, isSparse: random() < 0.25, l2: pick(1e-9, 1e-6, 5e-4) };
}

/** Gauss and Jordan's elimination, on a matrix that is positive definite. */
function inverse(matrix) {
  const rows = matrix.map((row, i) => [...row, ...row.map((_, j) => Number(i === j))]);
  for (const i of rows.keys()) {
    rows[i] = rows[i].map((value) => value / rows[i][i]);
    for (const k of rows.keys())
      if (k !== i) rows[k] = rows[k].map((value, j) => value - rows[k][i] * rows[i][j]);
  }
  return rows.map((row) => row.slice(matrix.length));
}

/** The mean loss of the easy columns' coefficients, with the ridge on those of the hard ones. */
function objectiveOf({ cases, toHard }, beta, l2) {
  let loss = 0;
  let total = 0;
  for (const { easy, label, weight } of cases) {
    loss += weight * softplus((1 - 2 * label) * dot(easy, beta));
    total += weight;
  }
  const slopes = toHard(beta).slice(1);
  return loss / total + (l2 / 2) * dot(slopes, slopes);
}

/** Newton's method with step halving. `isSettled` if its step no longer moves the log-odds of any uncertain row. */
export function plainNewton(table, l2 = 0) {
  const { cases, toHard } = table;
  const total = cases.reduce((sum, { weight }) => sum + weight, 0);
  let beta = cases[0].easy.map(() => 0);
  const basis = beta.map((_, j) => toHard(beta.with(j, 1)).slice(1));
  for (let iteration = 0; ; iteration++) {
    const gradient = basis.map((a) => l2 * dot(a, toHard(beta).slice(1)));
    const hessian = basis.map((a) => basis.map((b) => l2 * dot(a, b)));
    for (const { easy, label, weight } of cases) {
      const z = dot(easy, beta);
      const residual = (weight / total) * (label ? -sigmoid(-z) : sigmoid(z));
      const curvature = (weight / total) * sigmoid(z) * sigmoid(-z);
      for (let j = 0; j < beta.length; j++) {
        gradient[j] += residual * easy[j];
        for (let k = 0; k < beta.length; k++) hessian[j][k] += curvature * easy[j] * easy[k];
      }
    }
    const inverted = inverse(hessian);
    const step = inverted.map((row) => dot(row, gradient));
    const value = objectiveOf(table, beta, l2);
    const errors = inverted.map((row, j) => Math.sqrt(row[j] / total));
    const isSettled = cases.every(
      ({ easy }) => Math.abs(dot(easy, step)) <= 1e-6 * (1 + Math.abs(dot(easy, beta))),
    );
    const moved = (length) => beta.map((b, j) => b - length * step[j]);
    if (isSettled || iteration === 150 || !step.every(Number.isFinite))
      return { beta: moved(1), value, errors, isSettled, total };
    // No row's log-odds may more than double, or the Hessian would vanish on the way.
    const growth = cases.map(({ easy }) => Math.abs(dot(easy, step)) / (3 + Math.abs(dot(easy, beta))));
    let length = 1 / Math.max(1, ...growth);
    while (!(objectiveOf(table, moved(length), l2) <= value * (1 + 1e-12)) && length > 1e-30) length /= 2;
    beta = moved(length);
  }
}

/** What `fit` and `infer` got wrong on one table, and whether it has a finite optimum. */
export function judge(seed) {
  const table = hardTable(seed);
  const { cases, toEasy, isSparse, l2 } = table;
  const rows = cases.map(({ hard }) => hard);
  const [X, y, weights] = [
    isSparse ? toSparse(rows) : rows,
    cases.map(({ label }) => label),
    cases.map(({ weight }) => weight),
  ];
  // A term that only rows fitted with certainty determine has an enormous error, and counts as infinite.
  const isDetermined = ({ isSettled, errors }) =>
    isSettled &&
    errors.every((error, j) => cases.some(({ easy }) => easy[j] && error * Math.abs(easy[j]) < 1e3));
  // Whether there is an optimum does not depend on the weights, and is plainer without them.
  const hasOptimum = isDetermined(
    plainNewton({ ...table, cases: cases.map((row) => ({ ...row, weight: 1 })) }),
  );
  const best = plainNewton(table);
  const faults = [];
  const check = (name, { status, coefficients, intercepts }, penalty, least) => {
    const value = objectiveOf(table, toEasy([intercepts[0], ...coefficients[0]]), penalty);
    // Beside a timestamp the intercept can reach 1e13. Rounding it by δ raises the loss by up to δ²/2 of itself.
    const allowed = 1e-7 + (Number.EPSILON * intercepts[0]) ** 2 / 2;
    if (status === "converged" && value > least * (1 + allowed)) faults.push(`${name}: wrongly converged`);
    if (status === "iteration-limit" && (hasOptimum || penalty)) faults.push(`${name}: iteration-limit`);
    if (status === "separated" && hasOptimum && isDetermined(best)) faults.push(`${name}: wrongly separated`);
    return value;
  };
  const { model, terms, deviance } = infer(X, y, { weights, intervals: "wald" });
  check("fit", fit(X, y, { weights }), 0, best.value);
  check("ridge", fit(X, y, { weights, l2 }), l2, plainNewton(table, l2).value);
  const value = check("infer", model, 0, best.value);
  if (model.status === "converged" && hasOptimum && isDetermined(best)) {
    // The last column's coefficient is the same among the easy and the hard ones.
    const { estimate, standardError } = terms.at(-1);
    if (!(Math.abs(deviance / (2 * best.total * value) - 1) < 1e-6)) faults.push("infer: deviance");
    if (!(Math.abs(standardError / best.errors.at(-1) - 1) < 1e-3)) faults.push("infer: standard error");
    if (!(Math.abs(estimate - best.beta.at(-1)) < 1e-3 * standardError + 1e-6 * Math.abs(estimate)))
      faults.push("infer: estimate");
  }
  return { faults, hasOptimum, status: model.status };
}
