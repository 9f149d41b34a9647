import { infer, type TermTest } from "../../logistic/index.js";
import type { FormulaTerm } from "../../score/model.js";
import { encodeTerms, joinBlocks, termsOf } from "../../score/terms.js";
import { termGroups } from "../design/encoding.js";
import { toMatrix } from "../design/matrices.js";
import { modelOptions } from "./estimate.js";
import type { TableFit } from "./fit-table.js";

/**
 * A test of each term, all its columns at once. A term is tested in the model without the interactions that contain
 * it, since beside them its columns mean something else. These are the tests of type II; for a term that is in no
 * interaction they are those of R's `drop1`.
 */
export function termTestsOf({ design, options }: TableFit): TermTest[] {
  const all = termsOf(design);
  const interactions = all.filter((term) => term.length > 1);
  const contains = (outer: FormulaTerm, inner: FormulaTerm) =>
    outer !== inner && inner.every(({ name }) => outer.some((variable) => variable.name === name));
  const test = (terms: FormulaTerm[], tested: (term: FormulaTerm) => boolean) => {
    const encoding = { features: design.features, terms };
    const values = terms.length < all.length && design.values;
    const X = values ? toMatrix(joinBlocks(encodeTerms(encoding, values)), values.rows) : design.X;
    const termTests = termGroups(encoding).filter((_, i) => tested(terms[i]));
    return (
      infer(X, design.y, { ...modelOptions(design, options), intervals: "wald", termTests }).termTests ?? []
    );
  };
  const inner = new Set(all.filter((term) => interactions.some((outer) => contains(outer, term))));
  const tests = [
    ...test(all, (term) => !inner.has(term)),
    ...[...inner].flatMap((term) =>
      test(
        all.filter((other) => !contains(other, term)),
        (other) => other === term,
      ),
    ),
  ];
  const byName = new Map(tests.map((found) => [found.name, found]));
  return termGroups(design).flatMap(({ name }) => byName.get(name) ?? []);
}
