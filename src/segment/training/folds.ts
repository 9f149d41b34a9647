/** The fold of an image that every model learns from. */
export const NEVER_HELD_OUT = -1;

export interface Folds {
  /** With one fold, nothing is held out. */
  readonly count: number;
  readonly ofImage: readonly number[];
}

/**
 * Deals the images into folds in turn. `areas[image][class]` is the labelled area. An image is never held
 * out if a class would go with its fold, since a model cannot be asked for what it has not been shown.
 */
export function dealFolds(areas: readonly (readonly number[])[], most: number): Folds {
  for (let count = Math.min(most, areas.length); count > 1; count--) {
    const foldsWith = (k: number) =>
      new Set(areas.flatMap((area, index) => (area[k] > 0 ? [index % count] : [])));
    const confined = [...areas[0].keys()].filter((k) => foldsWith(k).size < 2);
    const ofImage = areas.map((area, index) =>
      confined.some((k) => area[k] > 0) ? NEVER_HELD_OUT : index % count,
    );
    if (new Set(ofImage.filter((fold) => fold !== NEVER_HELD_OUT)).size === count) return { count, ofImage };
  }
  return { count: 1, ofImage: areas.map(() => NEVER_HELD_OUT) };
}

/** The model that has not seen a fold. For images that all have seen, any will do. */
export function modelFor<T>(models: readonly T[], fold: number): T {
  return models[Math.max(0, fold)];
}
