// R's grammar of expressions, as far as formulas need it. The text becomes a tree, and is never run.
import { InputError } from "../../core/input-error.js";
import { quote } from "../../core/wording.js";

/** `text` is the part of the formula that the node was read from. */
export type Syntax = { readonly text: string } & (
  | { readonly kind: "number"; readonly value: number }
  | { readonly kind: "name"; readonly name: string }
  | Call
);

/** A function or an operator with its arguments. Brackets are the function `(`. */
export interface Call {
  readonly kind: "call";
  readonly name: string;
  readonly operands: Syntax[];
  readonly named: ReadonlyMap<string, Syntax>;
}

/** From the loosest to the tightest, as in R. */
const PRECEDENCE = [
  ["~"],
  ["<", "<=", ">", ">=", "==", "!="],
  ["+", "-"],
  ["*", "/"],
  ["%in%"],
  [":"],
  ["^"],
];
const TIGHTEST = PRECEDENCE.length - 1;
const LONGEST_FORMULA = 100_000;
const DEEPEST_NESTING = 50;

const NAME_CHARACTER = "[\\p{L}\\p{M}\\p{N}._]";
const TOKEN = new RegExp(
  [
    `(?<number>(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?)(?!${NAME_CHARACTER})`,
    `(?<name>${NAME_CHARACTER}+)`,
    "(?<quoted>`[^`]+`|\"[^\"]+\"|'[^']+'|“[^”]+”)",
    "[<>=!]=|%in%|\\S",
  ].join("|"),
  "gu",
);

export function formulaError(problem: string, remedy: string): InputError {
  return new InputError("bad-formula", { problem: `in the formula, ${problem}`, remedy });
}

/** Parses by precedence climbing. */
export function parseSyntax(source: string): Syntax {
  if (source.length > LONGEST_FORMULA)
    throw formulaError(`there are over ${LONGEST_FORMULA} characters`, "A dot stands for all other columns.");
  const tokens = [...source.matchAll(TOKEN)];
  let next = 0;
  let depth = 0;
  const peek = (ahead = 0) => tokens[next + ahead]?.[0];
  const accept = (text: string) => peek() === text && ++next > 0;
  const textFrom = (first: number) => source.slice(tokens[first].index, tokens[next]?.index).trim();
  const call = (first: number, name: string, operands: Syntax[], named = new Map<string, Syntax>()) =>
    ({ kind: "call", name, operands, named, text: textFrom(first) }) as const;
  const unexpected = () =>
    formulaError(
      next < tokens.length
        ? `${quote(peek())} is out of place at character ${tokens[next].index + 1}`
        : "something is missing at the end",
      "Write it as in R, such as y ~ age + race * smoke. Put a name with spaces or signs in quotes: 'birth weight'.",
    );

  function binary(level: number): Syntax {
    if (level > TIGHTEST) return operand();
    const first = next;
    let left = binary(level + 1);
    while (PRECEDENCE[level].includes(peek())) {
      const operator = tokens[next++][0];
      // Only a power groups from the right.
      left = call(first, operator, [left, level === TIGHTEST ? nested(level) : binary(level + 1)]);
    }
    return left;
  }

  function nested(level: number): Syntax {
    if (++depth > DEEPEST_NESTING)
      throw formulaError("the brackets nest too deeply", "Write it more simply.");
    const inner = binary(level);
    depth--;
    return inner;
  }

  function operand(): Syntax {
    const first = next;
    if (accept("-") || accept("+")) return call(first, tokens[first][0], [nested(TIGHTEST)]);
    if (peek() === "(") return argumentsOf(first, "(");
    const { number, name, quoted } = tokens[next]?.groups ?? {};
    if (!(number ?? name ?? quoted)) throw unexpected();
    next++;
    if (number) return { kind: "number", value: Number(number), text: number };
    if (quoted) return { kind: "name", name: quoted.slice(1, -1), text: quoted };
    return peek() === "(" ? argumentsOf(first, name) : { kind: "name", name, text: name };
  }

  function argumentsOf(first: number, name: string): Syntax {
    const operands: Syntax[] = [];
    const named = new Map<string, Syntax>();
    accept("(");
    do {
      if (name !== "(" && peek(1) === "=") {
        const key = peek();
        next += 2;
        named.set(key, nested(1));
      } else operands.push(nested(1));
    } while (name !== "(" && accept(","));
    if (!accept(")")) throw unexpected();
    return call(first, name, operands, named);
  }

  const tree = binary(0);
  if (next < tokens.length) throw unexpected();
  return tree;
}
