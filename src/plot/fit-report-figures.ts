import { counted } from "../core/wording.js";
import { toColumns } from "../logistic/columns.js";
import { encodeLabels } from "../logistic/labels.js";
import { type Metrics, probabilityColumns } from "../logistic/metrics/classification.js";
import { boundaryChart } from "./charts/boundary.js";
import { coefficientChart } from "./charts/coefficients.js";
import { labelsChart } from "./charts/curves.js";
import { type Group, groupsChart } from "./charts/groups.js";
import { calibrationChart, lossChart, rocChart } from "./charts/performance.js";
import type { Figure } from "./figure.js";
import type { NamedFit } from "./fit-report.js";
import { shownTerms } from "./fit-report-tables.js";

const MOST_DRAWN_TERMS = 40;
const MOST_GROUPS = 16;
const MOST_ROC_CURVES = 8;
/** Below this, ten bins of calibration would show mostly chance. */
const FEW_ROWS = 500;

/** The plots that suit the number of columns and classes. */
export function reportFigures(fit: NamedFit, probabilities: ArrayLike<number>, metrics: Metrics): Figure[] {
  const loss = fit.losses && {
    chart: lossChart(fit.losses),
    caption: "It falls at every epoch, unless the learning rate is too large.",
  };
  const figures = [
    groupsFigure(fit, probabilities) ?? dataFigure(fit),
    loss,
    ...qualityFigures(fit, probabilities, metrics),
    coefficientFigure(fit),
  ];
  return figures.filter((figure) => figure !== undefined);
}

/** For two classes, where the columns are mostly categories and make few different rows. */
function groupsFigure(fit: NamedFit, probabilities: ArrayLike<number>): Figure | undefined {
  const { X, y, model, weights, featureNames, classNames } = fit;
  if (classNames.length !== 2 || featureNames.length >= MOST_GROUPS) return undefined;
  const columns = toColumns(X);
  const isIndicator = columns.map((column) => column.every((value) => value === 0 || value === 1));
  if (!isIndicator.includes(true)) return undefined;
  const totals = new Map<string, { row: number[]; cases: number; events: number; expected: number }>();
  for (let i = 0; i < y.length && totals.size <= MOST_GROUPS; i++) {
    const weight = weights?.[i] ?? 1;
    if (weight === 0) continue;
    const row = columns.map((column) => column[i]);
    const total = totals.get(row.join()) ?? { row, cases: 0, events: 0, expected: 0 };
    total.cases += weight;
    total.events += y[i] === model.classes[1] ? weight : 0;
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

function dataFigure({ X, y, model, offsets, featureNames, classNames }: NamedFit): Figure | undefined {
  // A class whose rows all have weight 0 is in the data, but not in the model.
  if (featureNames.length > 2 || encodeLabels(y).classes.length !== classNames.length) return undefined;
  // With offsets, the probability is no function of the columns alone.
  const drawn = classNames.length === 2 && !offsets ? model : undefined;
  const title = "The data";
  if (featureNames.length === 2) {
    const chart = boundaryChart(X, y, {
      title,
      features: featureNames,
      classNames,
      model: drawn,
      height: 280,
    });
    return {
      chart,
      caption: drawn ? "On the line, both classes are equally likely." : "Each point is a row.",
    };
  }
  if (featureNames.length !== 1 || classNames.length > 2) return undefined;
  const chart = labelsChart(toColumns(X)[0], y, {
    title,
    feature: featureNames[0],
    classNames,
    curve: drawn,
  });
  return { chart, caption: "Labels are jittered so that equal rows show." };
}

function coefficientFigure(fit: NamedFit): Figure | undefined {
  const perClass = fit.featureNames.length + 1;
  const slopes = shownTerms(fit).filter(({ estimate }, index) => index % perClass > 0 && estimate !== null);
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

function qualityFigures(fit: NamedFit, probabilities: ArrayLike<number>, metrics: Metrics): Figure[] {
  const { y, model, classNames, weights } = fit;
  const columns = probabilityColumns(probabilities, y.length, classNames.length);
  const outcomes = (k: number) => new Uint8Array(y.length).map((_, i) => Number(y[i] === model.classes[k]));
  const ranked =
    classNames.length === 2 ? [1] : classNames.length <= MOST_ROC_CURVES ? classNames.keys() : [];
  const curves = [...ranked]
    .filter((k) => metrics.perClass[k].rocAuc !== null)
    .map((k) => ({
      chart: rocChart(outcomes(k), columns[k], { weights }),
      caption: `“${classNames[k]}” against the rest, at every threshold. The diagonal is chance.`,
    }));
  const bins = y.length < FEW_ROWS ? 5 : 10;
  const note = "Honest probabilities lie on the diagonal; larger dots hold more rows.";
  if (classNames.length === 2) {
    return [
      ...curves,
      { chart: calibrationChart(outcomes(1), columns[1], { weights, bins }), caption: note },
    ];
  }
  const likeliest = new Int32Array(y.length).map((_, i) =>
    columns.reduce((best, column, k) => (column[i] > columns[best][i] ? k : best), 0),
  );
  const isRight = likeliest.map((k, i) => Number(y[i] === model.classes[k]));
  const confidence = new Float64Array(y.length).map((_, i) => columns[likeliest[i]][i]);
  const chart = calibrationChart(isRight, confidence, { weights, bins });
  return [...curves, { chart, caption: `The event is that the likeliest class is right. ${note}` }];
}
