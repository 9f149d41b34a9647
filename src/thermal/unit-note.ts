import type { StatedUnit } from "./number-grid.js";
import type { Basis } from "./recording.js";
import { TO_CELSIUS } from "./units.js";

/** The line by which a written file says what its numbers are, so that reading it back makes no more of them. */
export function unitNote(basis: Basis | undefined): string {
  if (!basis) return "unit: relative levels (not degrees)";
  return doubtOf(basis) ? `unit: celsius (${basis})` : "unit: celsius";
}

export function readUnitNote(text: string): StatedUnit | undefined {
  if (/\bunit: relative levels/.test(text)) return "relative";
  const [found, doubt] = /\bunit: celsius\b(?:\W+(estimated|assumed))?/.exec(text) ?? [];
  if (doubt === "estimated") return { ...TO_CELSIUS.celsius, basis: "estimated" };
  // What was only assumed stays open to the user's word.
  return found && !doubt ? TO_CELSIUS.celsius : undefined;
}

/** The basis, if it is one that a reader of the degrees should be told of. */
export function doubtOf(basis: string | undefined): string | undefined {
  return basis === "assumed" || basis === "estimated" ? basis : undefined;
}
