import { counted } from "../../core/wording.js";
import { probabilityColumns, sigmoid, toColumns } from "../../logistic/index.js";
import { boundaryChart } from "../charts/boundary.js";
import { labelsChart } from "../charts/curves.js";
import { calibrationChart, lossChart, precisionRecallChart, rocChart } from "../charts/performance.js";
import { coefficientChart, type Group, groupsChart } from "../charts/rows.js";
import type { Figure } from "../figure.js";
import { INTERCEPT, type ShownFit } from "./input.js";

const MOST_DRAWN_TERMS = 40;
const MOST_GROUPS = 16;
const MOST_ROC_CURVES = 8;
/** Below this, ten bins of calibration would show mostly chance. */
const FEW_ROWS = 500;

/** The plots that suit the number of columns and classes. */
export function reportFigures(fit: ShownFit): Figure[] {
  const loss = fit.losses && {
    chart: lossChart(fit.losses),
    caption: "It falls at every epoch, unless the learning rate is too large.",
  };
  const figures = [
    groupsFigure(fit) ?? dataFigure(fit),
    loss,
    ...qualityFigures(fit),
    coefficientFigure(fit),
  ];
  return figures.filter((figure) => figure !== undefined);
}

/** For two classes, where the columns are mostly categories and make few different rows. */
function groupsFigure({ X, cases, featureNames, classNames }: ShownFit): Figure | undefined {
  const { y, rows, probabilities, weights } = cases;
  if (classNames.length !== 2 || featureNames.length >= MOST_GROUPS) return undefined;
  const columns = toColumns(X);
  const isIndicator = columns.map((column) => column.every((value) => value === 0 || value === 1));
  if (!isIndicator.includes(true)) return undefined;
  const totals = new Map<string, { row: number[]; cases: number; events: number; expected: number }>();
  for (let i = 0; i < y.length && totals.size <= MOST_GROUPS; i++) {
    const weight = weights?.[i] ?? 1;
    if (weight === 0) continue;
    const row = columns.map((column) => column[rows?.[i] ?? i]);
    const total = totals.get(row.join()) ?? { row, cases: 0, events: 0, expected: 0 };
    total.cases += weight;
    total.events += weight * y[i];
    total.expected += weight * probabilities[i];
    totals.set(row.join(), total);
  }
  if (totals.size > MOST_GROUPS) return undefined;
  const describe = (value: number, j: number) => {
    const isLevel = isIndicator[j] && featureNames[j].includes("=");
    return isLevel ? (value === 1 ? featureNames[j] : []) : `${featureNames[j]}=${value}`;
  };
  const groups = Array.from(totals.values(), ({ row, cases, events, expected }): Group => {
    const name = row.flatMap(describe).join(", ") || "reference";
    return {
      name: `${name} (${counted(Math.round(cases), "case")})`,
      observed: events / cases,
      fitted: expected / cases,
    };
  }).sort((a, b) => b.fitted - a.fitted);
  return {
    chart: groupsChart(groups, { title: "The data", event: classNames[1] }),
    caption:
      "Bars are the observed shares, and dots the model's. A category that is not named is at its reference level.",
  };
}

function dataFigure({
  X,
  model,
  cases,
  offsets,
  cutoff,
  featureNames,
  classNames,
}: ShownFit): Figure | undefined {
  if (featureNames.length < 1 || featureNames.length > 2) return undefined;
  const { y, rows, weights, probabilities } = cases;
  const columns = toColumns(X).map((column) =>
    Float64Array.from({ length: y.length }, (_, i) => column[rows?.[i] ?? i]),
  );
  // With offsets or matched sets, the probability is no function of the columns alone.
  const first = columns.reduce(
    (sum, column, j) => sum + column[0] * model.coefficients[0][j],
    model.intercepts[0],
  );
  const drawn =
    classNames.length === 2 && !offsets && Math.abs(sigmoid(first) - probabilities[0]) < 1e-9
      ? model
      : undefined;
  const options = { title: "The data", classNames };
  if (columns.length === 2) {
    const points = Array.from(columns[0], (value, i) => [value, columns[1][i]]);
    const chart = boundaryChart(points, y, { ...options, features: featureNames, model: drawn, height: 280 });
    return {
      chart,
      caption: drawn ? "On the line, both classes are equally likely." : "Each point is a row.",
    };
  }
  if (classNames.length > 2) return undefined;
  const chart = labelsChart(columns[0], y, {
    ...options,
    feature: featureNames[0],
    curve: drawn,
    weights,
    cutoff,
  });
  return {
    chart,
    caption: weights
      ? "Each dot is a share of events; larger dots hold more cases."
      : "Labels are jittered so that equal rows show.",
  };
}

function coefficientFigure({ terms, model, featureNames }: ShownFit): Figure | undefined {
  // An ordinal model's cut-points follow its slopes.
  const slopes = terms
    .filter(({ name }) => name !== INTERCEPT)
    .slice(0, featureNames.length * model.coefficients.length)
    .filter(({ estimate }) => estimate !== null);
  if (slopes.length < 2) return undefined;
  const hasIntervals = slopes.some(({ interval }) => interval);
  const strongest = new Set(
    slopes
      .toSorted((a, b) => Math.abs(b.z ?? b.estimate ?? 0) - Math.abs(a.z ?? a.estimate ?? 0))
      .slice(0, MOST_DRAWN_TERMS),
  );
  const choice = `The ${strongest.size} of ${slopes.length} with the largest ${hasIntervals ? "|z|" : "size"}. `;
  const caption = [
    strongest.size < slopes.length ? choice : "",
    hasIntervals ? "Lines are intervals. " : "",
    "Each estimate is per unit of its own column, so sizes compare only where units do.",
  ];
  return { chart: coefficientChart(slopes.filter((term) => strongest.has(term))), caption: caption.join("") };
}

function qualityFigures({ cases, heldOut, classNames }: ShownFit): Figure[] {
  const { y, probabilities, weights } = heldOut ?? cases;
  const which = heldOut ? " Of held-out rows." : "";
  const columns = probabilityColumns(probabilities, y.length, classNames.length);
  const outcomes = (k: number) => new Uint8Array(y.length).map((_, i) => Number(y[i] === k));
  const occurs = (k: number, outcome: number) =>
    outcomes(k).some((value, i) => value === outcome && (weights?.[i] ?? 1) > 0);
  const ranked =
    classNames.length === 2 ? [1] : classNames.length <= MOST_ROC_CURVES ? [...classNames.keys()] : [];
  const curves = ranked
    .filter((k) => occurs(k, 0) && occurs(k, 1))
    .map((k) => ({
      chart: rocChart(outcomes(k), columns[k], { weights }),
      caption: `“${classNames[k]}” against the rest, at every threshold. The diagonal is chance, and the dot is Youden's threshold.${which}`,
    }));
  const bins = y.length < FEW_ROWS ? 5 : 10;
  const note = `Honest probabilities lie on the diagonal; larger dots hold more rows.${which}`;
  if (classNames.length === 2) {
    return [
      ...curves,
      ...curves.map(() => ({
        chart: precisionRecallChart(outcomes(1), columns[1], { weights }),
        caption: `The dashed line is chance.${which}`,
      })),
      { chart: calibrationChart(outcomes(1), columns[1], { weights, bins }), caption: note },
    ];
  }
  const likeliest = new Int32Array(y.length).map((_, i) =>
    columns.reduce((best, column, k) => (column[i] > columns[best][i] ? k : best), 0),
  );
  const isRight = likeliest.map((k, i) => Number(y[i] === k));
  const confidence = new Float64Array(y.length).map((_, i) => columns[likeliest[i]][i]);
  const chart = calibrationChart(isRight, confidence, { weights, bins });
  return [...curves, { chart, caption: `The event is that the likeliest class is right. ${note}` }];
}
