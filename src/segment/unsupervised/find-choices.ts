import { BACKGROUND, type ClassNames } from "../../labels/label-map.js";

export const FIND_CHOICES = ["warm", "cold", "hotspots"] as const;

export type Find = (typeof FIND_CHOICES)[number];

/** The classes of the masks that `findRegion` makes. */
export const FIND_CLASSES: Readonly<Record<Find, ClassNames>> = {
  warm: [BACKGROUND, "warm"],
  cold: [BACKGROUND, "cold"],
  hotspots: [BACKGROUND, "hotspots"],
};
