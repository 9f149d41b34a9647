import { BACKGROUND, type ClassNames } from "./label-map.js";

/** Names for at least `count` classes, and at least two. An unnamed one is `background` or `class N`. */
export function completeClassNames(names: readonly (string | undefined)[] = [], count = 0): ClassNames {
  return Array.from(
    { length: Math.max(names.length, count, 2) },
    (_, index) => names[index] ?? (index === 0 ? BACKGROUND : `class ${index}`),
  );
}

export function meansBackground(name: string): boolean {
  return /^_*background_*$/i.test(name);
}

/** The names that LabelMe and PASCAL VOC give to pixels that are to be left out. */
export function meansUnlabelled(name: string): boolean {
  return /^_*(ignored?|void|unlabell?ed)_*$/i.test(name);
}
