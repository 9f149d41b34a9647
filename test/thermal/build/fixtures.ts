import { readFileSync } from "node:fs";
import { grid } from "./bytes.js";

/** A file that another program's encoder wrote: see fixtures/make.py, which has the same formulas. */
export const fixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url));

export const DEGREES = grid(37, 21, (x, y) => -5 + 0.75 * x + 0.125 * y * y);
export const COUNTS = grid(37, 21, (x, y) => 29_000 + 300 * x + 7 * y * y);
export const GREY = grid(37, 21, (x, y) => 6 * x + y);
export const RGB = grid(37, 21, (x, y) => [6 * x + y, 255 - 6 * x - y, 9 * y]);
export const BITS = grid(37, 21, (x, y) => Number((x + y) % 3 === 0));
