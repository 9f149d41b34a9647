import { InputError } from "../../core/input-error.js";
import type { Term } from "../../logistic/inference/result.js";
import type { Chart, ChartOptions } from "../render/chart.js";
import { axis, BLUE, drawable, GUIDE, layered, paddedRange } from "./layout.js";

const ROW_HEIGHT = 22;

type Coefficient = Pick<Term, "name" | "class" | "estimate" | "interval">;

/** Each term's estimate and interval, in order. A term without an estimate is left out. */
export function coefficientChart(terms: readonly Coefficient[], options: ChartOptions = {}): Chart {
  const values = terms.flatMap((term, row) => {
    if (term.estimate === null) return [];
    const [low, high] = term.interval ?? [term.estimate, term.estimate];
    const label = drawable(term.class === undefined ? term.name : `${term.class}: ${term.name}`);
    return [{ row, label, x: term.estimate, low, high }];
  });
  if (values.length === 0) {
    throw new InputError("no-estimates", {
      problem: "no term has an estimate to draw",
      remedy: "If the classes are separated, use Firth's method or a penalty.",
    });
  }
  const x = axis(
    "x",
    "Log-odds per unit",
    paddedRange([0, ...values.flatMap(({ low, high }) => [low, high])]),
  );
  const y = { field: "row", type: "ordinal", axis: null } as const;
  const data = { values };
  return layered(
    [
      { data: { values: [{ x: 0 }] }, mark: { type: "rule", ...GUIDE }, encoding: { x } },
      {
        data,
        mark: { type: "rule", color: BLUE, strokeWidth: 2 },
        encoding: { x: { ...x, field: "low" }, x2: { field: "high" }, y },
      },
      { data, mark: { type: "circle", color: BLUE, opacity: 1, size: 55 }, encoding: { x, y } },
      // Drawn as marks, since an axis would merge two terms of one name.
      {
        data,
        mark: { type: "text", align: "right", x: -8, fontSize: 12, limit: 260 },
        encoding: { y, text: { field: "label" } },
      },
    ],
    options,
    { title: "Coefficients", height: ROW_HEIGHT * Math.max(values.length, 2) },
  );
}
