// What a formula means: its response, and its terms by the algebra of Wilkinson and Rogers, in R's order.
import { quote } from "../../core/wording.js";
import { type Expression, FUNCTIONS, OPERATORS, type Operator } from "../../score/expression.js";
import type { Level } from "../../score/model.js";
import type { BasisRequest } from "./bases.js";
import { type Call, formulaError, parseSyntax, type Syntax } from "./parse.js";

/** A variable before the data have given it knots. */
export interface VariableRequest {
  readonly name: string;
  readonly value: Expression;
  readonly basis?: BasisRequest;
}

export type TermRequest = VariableRequest[];

export interface Formula {
  readonly response: VariableRequest;
  /** Of `cbind(successes, failures)`. */
  readonly failures?: Expression;
  readonly intercept: boolean;
  readonly offset?: Expression;
  readonly strata?: string;
  readonly cluster?: string;
  /** The columns inside `factor` or `relevel`, each with the reference level that was asked for. */
  readonly factors: ReadonlyMap<string, Level | undefined>;
  /** The columns that are written out on the right, even if only to be taken away. */
  readonly named: ReadonlySet<string>;
  /** The terms, given the columns that a dot stands for. */
  readonly terms: (others: readonly string[]) => TermRequest[];
}

const MOST_TERMS = 20_000;
const MOST_DEGREES = { ns: 50, poly: 10 };
const FACTORS = ["factor", "as.factor", "C", "relevel"];
const KNOWN = [...Object.keys(FUNCTIONS), "pmin", "pmax", "I", "ns", "poly", "scale", "factor", "relevel"];

type Expansion = (others: readonly string[]) => TermRequest[];
type Writable<T> = { -readonly [K in keyof T]: T[K] };

/** Reads a formula. `resolve` gives the table's own spelling of a column's name, or throws. */
export function parseFormula(source: string, resolve: (name: string) => string): Formula {
  const tree = source.includes("~") ? parseSyntax(source) : undefined;
  if (!tree || !isCall(tree, "~") || isCall(tree.operands[0], "~"))
    throw formulaError("there must be one ~, with the outcome before it", "Write it as y ~ age + smoke.");
  const [left, right] = tree.operands;
  const factors = new Map<string, Level | undefined>();
  const named = new Set<string>();
  const found: Writable<Pick<Formula, "intercept" | "offset" | "strata" | "cluster">> = { intercept: true };
  const use = (name: string) => {
    named.add(resolve(name));
    return resolve(name);
  };
  /** In the order of their first use, which is also their order within an interaction. */
  const variables = new Map<string, VariableRequest>();
  const termOf = (variable: VariableRequest) => {
    const key = JSON.stringify([variable.value, variable.basis]);
    if (!variables.has(key)) variables.set(key, variable);
    return [variables.get(key) as VariableRequest];
  };

  function variableOf(node: Syntax, column: typeof resolve): VariableRequest {
    if (!isCall(node, ...FACTORS)) {
      const basis = node.kind === "call" ? basisOf(node) : undefined;
      const value = expressionOf(
        basis ? ((node as Call).named.get("x") ?? (node as Call).operands[0]) : node,
        column,
      );
      return { name: node.kind === "name" ? String(value) : node.text, value, ...(basis && { basis }) };
    }
    const [inner, reference] = argumentsOf(node, node.name === "relevel" ? ["x", "ref"] : ["x"]);
    const { name, value } = variableOf(inner, column);
    if (name !== value)
      throw formulaError(`${node.name} takes a column, not ${name}`, "Make such a column first.");
    factors.set(name, reference ? literalOf(reference) : factors.get(name));
    return { name, value };
  }

  function expand(node: Syntax, sign = 1): Expansion {
    if (node.kind === "number") {
      if (node.value > 1 || node.value % 1) throw misplaced(node);
      found.intercept = (node.value === 1) === sign > 0;
      return () => [];
    }
    if (node.text === ".") return (others) => others.map((name) => termOf({ name, value: name }));
    if (isCall(node, "offset", "strata", "cluster")) {
      const value = expressionOf(argumentsOf(node, ["x"])[0], use);
      if (node.name === "offset")
        found.offset = found.offset === undefined ? value : ["+", found.offset, value];
      else if (typeof value === "string" && !found[node.name]) found[node.name] = value;
      else throw formulaError(`${node.name} takes one column, once`, "Make a column that names each set.");
      return () => [];
    }
    if (isCall(node, "+", "-")) {
      // A loop, since a sum of a thousand columns is a tree a thousand deep.
      const summands: { summand: Syntax; by: number }[] = [];
      let rest: Syntax | undefined = node;
      for (; rest && isCall(rest, "+", "-"); rest = rest.operands.at(-2))
        summands.push({ summand: rest.operands[rest.operands.length - 1], by: rest.name === "-" ? -1 : 1 });
      if (rest) summands.push({ summand: rest, by: 1 });
      const parts = summands.reverse().map(({ summand, by }) => ({ by, terms: expand(summand, sign * by) }));
      return (others) => {
        const sum = new Map<string, TermRequest>();
        for (const { by, terms } of parts)
          for (const term of terms(others)) by > 0 ? sum.set(keyOf(term), term) : sum.delete(keyOf(term));
        return [...sum.values()];
      };
    }
    if (isCall(node, "(")) return expand(node.operands[0], sign);
    if (isCall(node, "^")) {
      const [base, power] = node.operands;
      // R reads x^2 as x crossed with itself, which is x. Nobody means that.
      if (power.kind !== "number" || !(isCall(base, "(") || base.text === ".")) throw misplaced(node);
      const terms = expand(base, sign);
      return (others) => raise(terms(others), power.value);
    }
    if (isCall(node, ":", "*", "/", "%in%")) {
      const [a, b] = node.operands.map((operand) => {
        if (operand.kind === "number") throw misplaced(node);
        return expand(operand, sign);
      });
      return (others) => PRODUCTS[node.name](a(others), b(others));
    }
    const variable = variableOf(node, use);
    return () => [termOf(variable)];
  }

  const counts = isCall(left, "cbind") ? argumentsOf(left, ["successes", "failures"], 2) : undefined;
  const response = variableOf(counts?.[0] ?? left, resolve);
  const expansion = expand(right);
  const terms = (others: readonly string[]) => {
    const all = expansion(others);
    const places = new Map([...variables.values()].map((variable, place) => [variable, place]));
    const byPlace = (a: VariableRequest, b: VariableRequest) => Number(places.get(a)) - Number(places.get(b));
    return all.map((term) => term.toSorted(byPlace)).sort((a, b) => a.length - b.length);
  };
  return { ...found, response, failures: counts && expressionOf(counts[1], resolve), factors, named, terms };
}

const keyOf = (term: TermRequest) => JSON.stringify(term.map(({ name }) => name).sort());
const distinct = (terms: TermRequest[]) => [...new Map(terms.map((term) => [keyOf(term), term])).values()];

function cross(a: TermRequest[], b: TermRequest[]): TermRequest[] {
  if (a.length * b.length > MOST_TERMS)
    throw formulaError(`there are over ${MOST_TERMS} interactions`, "Cross fewer columns.");
  return distinct(a.flatMap((left) => b.map((right) => [...new Set([...left, ...right])])));
}

const PRODUCTS: Record<string, typeof cross> = {
  ":": cross,
  "*": (a, b) => distinct([...a, ...b, ...cross(a, b)]),
  "/": (a, b) => distinct([...a, ...cross([a.flat()], b)]),
  "%in%": (a, b) => cross(a, [b.flat()]),
};

function raise(terms: TermRequest[], power: number): TermRequest[] {
  let product = terms;
  for (let i = 1; i < Math.min(power, terms.length); i++) product = cross(terms, product);
  return product;
}

function isCall<Name extends string>(node: Syntax, ...names: Name[]): node is Syntax & Call & { name: Name } {
  return node.kind === "call" && names.includes(node.name as Name);
}

function misplaced({ text }: Syntax) {
  return formulaError(`${quote(text)} is no term`, `For arithmetic, wrap it in I, as in I(age^2).`);
}

/** A call's arguments in the order of `names`, whether they were given by name or by position. */
function argumentsOf(call: Call, names: readonly string[], required = 1): [Syntax, ...Syntax[]] {
  const unnamed = [...call.operands];
  const given = names.map((name) => call.named.get(name) ?? unnamed.shift());
  const hasOthers = unnamed.length > 0 || [...call.named.keys()].some((name) => !names.includes(name));
  if (hasOthers || given.slice(0, required).includes(undefined))
    throw formulaError(`${call.name} has the wrong arguments`, `It takes ${names.join(", ")}.`);
  return given as [Syntax, ...Syntax[]];
}

function expressionOf(node: Syntax, column: (name: string) => string): Expression {
  if (node.kind === "number") return node.value;
  if (node.kind === "name") return node.text === "pi" ? Math.PI : column(node.name);
  const { name, operands } = node;
  if (name === "(" || name === "I") return expressionOf(argumentsOf(node, ["x"])[0], column);
  if (!Object.hasOwn(OPERATORS, name)) {
    const problem = KNOWN.includes(name)
      ? `${name} cannot stand inside another function`
      : `${name} is unknown`;
    throw formulaError(problem, `The functions are ${KNOWN.join(", ")}, offset, strata, cluster and cbind.`);
  }
  const isSign = operands.length === 1 && (name === "-" || name === "+");
  const names = isSign || Object.hasOwn(FUNCTIONS, name) ? ["x"] : ["x", "y"];
  const [a, b] = argumentsOf(node, names, names.length).map((operand) => expressionOf(operand, column));
  if (isSign) return [name as Operator, 0, a];
  return b === undefined ? [name as Operator, a] : [name as Operator, a, b];
}

function basisOf(call: Call): BasisRequest | undefined {
  const degree = (node: Syntax | undefined, most: number) => {
    const [value = 1] = node ? numbersOf(node) : [];
    if (Number.isInteger(value) && value >= 1 && value <= most) return value;
    throw formulaError(`${call.name} cannot have ${value} columns`, `Give a whole number from 1 to ${most}.`);
  };
  if (call.name === "scale") return argumentsOf(call, ["x"]) && { kind: "scale" };
  if (call.name === "poly") {
    const [, given, raw] = argumentsOf(call, ["x", "degree", "raw"]);
    return { kind: "poly", degree: degree(given, MOST_DEGREES.poly), raw: /^T(RUE)?$/.test(raw?.text) };
  }
  if (call.name !== "ns") return undefined;
  const [, df, ...lists] = argumentsOf(call, ["x", "df", "knots", "Boundary.knots"]);
  const [knots, boundary] = lists.map((list) => list && numbersOf(list).sort((a, b) => a - b));
  return { kind: "ns", df: degree(df, MOST_DEGREES.ns), knots: knots?.slice(0, MOST_DEGREES.ns), boundary };
}

/** Of `3`, `-1` or `c(20, 25)`. */
function numbersOf(node: Syntax): number[] {
  if (isCall(node, "c")) return node.operands.flatMap(numbersOf);
  if (Number.isFinite(Number(node.text))) return [Number(node.text)];
  throw formulaError(`${quote(node.text)} must be a number`, "Write several as c(20, 25).");
}

function literalOf(node: Syntax): Level {
  return node.kind === "name" ? node.name : numbersOf(node)[0];
}
