// How much each feature moves the probability, on average over the rows, through every term that it is part of.
import { type Effect, type Inference, marginalEffects } from "../../logistic/index.js";
import { COMPARISONS, columnsIn, type Expression } from "../../score/expression.js";
import type { Feature } from "../../score/model.js";
import { encodeTerms, termsOf, type Values } from "../../score/terms.js";
import type { Design } from "../design/design.js";
import { termGroups } from "../design/encoding.js";
import { caseWeights } from "./estimate.js";

/** A central difference over this share of the range is right to about ten digits. */
const STEP = 1e-5;

/** A category, or a number that is only 0 and 1, is changed from its first level; another number is differentiated. */
export function marginalEffectsOf(design: Design, inference: Inference) {
  const { X, classes, features, values, offsets } = design;
  const weights = caseWeights(design);
  const kinds = new Map<string, "change" | "derivative">();
  const groups = termGroups(design);
  function* effects(): Generator<Effect> {
    for (const [j, feature] of features.entries()) {
      for (const effect of values
        ? effectsOf(feature, design, values, groups)
        : [{ name: feature.name, derivative: { [j]: 1 } }]) {
        kinds.set(effect.name, "derivative" in effect ? "derivative" : "change");
        yield effect;
      }
    }
  }
  return marginalEffects(inference, X, effects(), { weights, offsets }).map(
    ({ name, class: index, ...effect }) => ({
      name,
      ...(index !== undefined && { class: classes[Number(index)] }),
      kind: kinds.get(name),
      ...effect,
    }),
  );
}

function* effectsOf(
  feature: Feature,
  design: Design,
  values: Values,
  groups: { columns: number[] }[],
): Generator<Effect> {
  const { name, levels, fill, range: [low, high] = [0, 0] } = feature;
  const all = termsOf(design);
  const places = [...all.keys()].filter((i) => columnsIn(all[i]).includes(name) && !all[i][0].marksMissing);
  const terms = places.map((i) => all[i]);
  const used = new Set(terms.flatMap(columnsIn));
  const encoding = { features: design.features.filter((other) => used.has(other.name)), terms };
  const usedColumns = [...used].map((other) => [other, values.columns.get(other) as Float64Array] as const);
  /** The columns of the design matrix that the feature is part of, were its values these. */
  const columnsAt = (changed: Float64Array) => {
    const rows = changed.length;
    const blocks = encodeTerms(encoding, { rows, columns: new Map(usedColumns).set(name, changed) });
    return blocks.flatMap(({ width, slots }, block) => {
      const dense = Array.from({ length: width }, () => new Float64Array(rows));
      for (const { column, shifts, values: entries } of slots)
        for (let row = 0; row < rows; row++) dense[column + (shifts?.[row] ?? 0)][row] = entries[row];
      return dense.map((column, j) => [groups[places[block]].columns[j], column] as const);
    });
  };
  // Without an interaction, every row has the same columns at a level, and one row tells them.
  const atLevel = (level: number) =>
    Object.fromEntries(
      columnsAt(new Float64Array(used.size > 1 ? values.rows : 1).fill(level)).map(([j, column]) => [
        j,
        used.size > 1 ? column : column[0],
      ]),
    );

  const x = (values.columns.get(name) as Float64Array).map((value) =>
    Number.isNaN(value) ? Number(fill) : value,
  );
  if (levels || (low < high && x.every((value) => value === 0 || value === 1))) {
    const from = atLevel(0);
    for (let level = 1; level < (levels?.length ?? 2); level++)
      yield { name: levels ? `${name}=${levels[level]}` : name, from, to: atLevel(level) };
    return;
  }
  const variables = terms.flat().filter((variable) => columnsIn([variable]).includes(name));
  if (low === high || variables.some(({ value }) => hasStep(value))) return;
  // A logarithm or a root bends the more, the nearer it is to 0.
  const mayBend = variables.some(({ value }) => value !== name);
  const step = (value: number) => STEP * Math.min(high - low, (mayBend && Math.abs(value)) || Infinity);
  const [left, right] = [-1, 1].map((sign) => x.map((value) => value + sign * step(value)));
  const below = columnsAt(left);
  const derivative = columnsAt(right).map(
    ([j, above], k) =>
      [j, above.map((value, row) => (value - below[k][1][row]) / (right[row] - left[row]))] as const,
  );
  if (derivative.every(([, slopes]) => slopes.every(Number.isFinite)))
    yield { name, derivative: Object.fromEntries(derivative) };
}

/** A comparison, as in I(age > 30), has no derivative where it matters. */
function hasStep(expression: Expression): boolean {
  return (
    typeof expression === "object" && (expression[0] in COMPARISONS || expression.slice(1).some(hasStep))
  );
}
