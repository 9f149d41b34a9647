import type { Outline } from "../../labels/index.js";

export function svgPath(parts: readonly Outline[]): string {
  return parts.flatMap(({ rings }) => rings.map((ring) => `M${ring.join(" ")}Z`)).join("");
}
