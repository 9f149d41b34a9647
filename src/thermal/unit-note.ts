export { unitNote } from "./units.js";

/** The basis, if it is one that a reader of the degrees should be told of. */
export function doubtOf(basis: string | undefined): string | undefined {
  return basis === "assumed" || basis === "estimated" ? basis : undefined;
}
