// What a paper needs besides the coefficients. Each is null where it does not apply, or was not worth its time.
import { diagnostics, doseAt, type Inference, rocCurve } from "../../logistic/index.js";
import { termsOf } from "../../score/terms.js";
import { termGroups } from "../design/encoding.js";
import { pick } from "../table.js";
import type { Cases } from "./cases.js";
import { foldGroups } from "./estimate.js";
import type { ExtraOptions } from "./fit-options.js";
import type { TableFit } from "./fit-table.js";
import { marginalEffectsOf } from "./marginal-effects.js";
import { termTestsOf } from "./term-tests.js";

/** Extras come unasked while rows × parameters² is below this, and then take under a second together. */
const BUDGET = 2e7;
const MOST_INFLUENTIAL = 5;

const NEEDS: Record<keyof ExtraOptions, string> = {
  termTests: "a fit with standard errors",
  marginalEffects: "finite estimates with standard errors, and no matched sets",
  roc: "two classes, and no matched sets",
  doseAt: "two classes, and one number as the only term, with a standard error",
  diagnostics: "two classes, finite estimates with standard errors, and no matched sets",
};

export function extrasOf(fit: TableFit, brief: boolean) {
  const { design, inference, options, family, fitted } = fit;
  const parameters = inference?.terms.length ?? design.termNames.length;
  const isAffordable = design.y.length * parameters * Math.max(parameters, 10) <= BUDGET;
  const notes: { code: string; message: string }[] = [];
  const skipped: string[] = [];
  const ifWanted = <T>(name: keyof ExtraOptions, applies: unknown, make: () => T): T | null => {
    if (!applies && options[name])
      notes.push({ code: "not-applicable", message: `\`${name}\` needs ${NEEDS[name]}.` });
    if (!applies) return null;
    if (options[name] === undefined && !brief && !isAffordable) skipped.push(`\`${name}\``);
    return (options[name] ?? (!brief && isAffordable)) ? make() : null;
  };
  const tested = inference?.covariance && inference.model.status === "converged" ? inference : undefined;
  const isBinary = design.classes.length === 2 && family !== "conditional";
  const [feature, ...others] = design.features;
  const predictor =
    isBinary && others.length === 0 && !feature.levels ? design.values?.columns.get(feature.name) : undefined;
  const [[variable]] = termsOf(design);
  const isDose =
    predictor &&
    family === "binomial" &&
    design.termNames.length === 1 &&
    variable.value === feature.name &&
    !variable.basis &&
    !design.offsets;
  const extras = {
    termTests: ifWanted("termTests", inference?.covariance, () => termTestsOf(fit)),
    marginalEffects: ifWanted("marginalEffects", tested && family !== "conditional", () =>
      marginalEffectsOf(design, tested as Inference),
    ),
    roc: ifWanted("roc", isBinary, () => rocOf(fitted, fit)),
    cutoff:
      predictor && (options.roc ?? (isAffordable && !(brief && design.trials)))
        ? cutoffOf(predictor, fit)
        : null,
    doseAt: ifWanted("doseAt", tested && isDose, () =>
      (options.doseAt ?? [0.5, 0.9]).map((probability) => ({
        probability,
        ...doseAt(tested as Inference, probability),
      })),
    ),
    diagnostics: ifWanted("diagnostics", tested && family === "binomial", () =>
      diagnosticsOf(fit, tested as Inference),
    ),
  };
  const message = `The table is large, so these are computed only on request: ${skipped.join(", ")}.`;
  if (skipped.length > 0) notes.push({ code: "extras-on-request", message });
  return { extras, notes };
}

/** The area's error allows for clusters. It is withheld while ids repeat that the user has said nothing of. */
export function rocOf({ y, probabilities, weights, rows }: Cases, { design, options }: TableFit) {
  const groups = foldGroups(design, options);
  const clusters = groups && pick(groups, rows);
  const { level } = options;
  const { auc, standardError, interval, youden } = rocCurve(y, probabilities, { weights, clusters, level });
  return {
    auc,
    standardError,
    interval,
    youden,
    ...(design.repeatedIds && { standardError: null, interval: null }),
  };
}

/** Youden's cut-off in the predictor's own unit: the event is called at `value`, and above or below it. */
function cutoffOf(predictor: Float64Array, { fitted: { y, weights, rows }, design, unit }: TableFit) {
  const [{ name: column, fill }] = design.features;
  const x = pick(predictor, rows).map((value) => (Number.isNaN(value) ? Number(fill) : value));
  const rising = rocCurve(y, x, { weights });
  const sign = rising.auc >= 0.5 ? 1 : -1;
  const scores = x.map((value) => sign * value);
  const { threshold, sensitivity, specificity } = (sign > 0 ? rising : rocCurve(y, scores, { weights }))
    .youden;
  const direction = sign > 0 ? ("above" as const) : ("below" as const);
  return { column, value: sign * threshold + 0, unit: unit ?? null, direction, sensitivity, specificity };
}

function diagnosticsOf({ design, rowNumbers, options }: TableFit, inference: Inference) {
  const { X, y, weights, offsets, trials } = design;
  const settings = { weights, weightKind: options.weightKind, offsets, trials, terms: termGroups(design) };
  const { gvif, hosmerLemeshow, ...ofRows } = diagnostics(inference, X, y, settings);
  const { leverage, cooksDistance, pearsonResiduals, devianceResiduals } = ofRows;
  const influential = [...rowNumbers.keys()]
    .sort((a, b) => Number(cooksDistance[b]) - Number(cooksDistance[a]))
    .slice(0, MOST_INFLUENTIAL)
    .map((i) => ({
      row: rowNumbers[i],
      leverage: leverage[i],
      cooksDistance: cooksDistance[i],
      pearsonResidual: pearsonResiduals[i],
      devianceResidual: devianceResiduals[i],
    }));
  return {
    gvif,
    // Its p-value supposes a simple sample of independent rows.
    hosmerLemeshow: foldGroups(design, options) ? null : hosmerLemeshow,
    influential,
    ...(options.diagnostics && { rows: Array.from(rowNumbers), ...ofRows }),
  };
}
