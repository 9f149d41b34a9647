import type { StatedUnit } from "./number-grid.js";
import type { Basis } from "./recording.js";
import { TO_CELSIUS } from "./units.js";

/** The line by which a written file says what its numbers are, so that reading it back makes no more of them. */
export function unitNote(basis: Basis | undefined): string {
  if (!basis) return "unit: relative levels (not degrees)";
  return basis === "estimated" || basis === "assumed" ? `unit: celsius (${basis})` : "unit: celsius";
}

export function readUnitNote(text: string): StatedUnit | undefined {
  if (/\bunit: relative levels/.test(text)) return "relative";
  const [found, doubt] = /\bunit: celsius\b(?:\W+(estimated|assumed))?/.exec(text) ?? [];
  if (doubt === "estimated") return { ...TO_CELSIUS.celsius, basis: "estimated" };
  // What was only assumed stays open to the user's word.
  return found && !doubt ? TO_CELSIUS.celsius : undefined;
}
