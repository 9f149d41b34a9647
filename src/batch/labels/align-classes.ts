import { type ClassNames, completeClassNames, type LabelMap, type RunMask } from "../../labels/index.js";

export interface Alignment {
  /** The fixed classes, and after them any that only the labels have. */
  readonly classes: ClassNames;
  /** By the labels' class index, the index in `classes`. */
  readonly indexes: readonly number[];
}

/**
 * Fits the classes of some labels to those of a model or its masks. Two folders can number their classes
 * differently, as when one lacks a class, so equal names count before equal numbers.
 */
export function alignClasses(fixed: ClassNames, labelled: ClassNames): Alignment {
  const unnamed = completeClassNames([], Math.max(fixed.length, labelled.length));
  const classes = [...fixed];
  const byName = labelled.map((name) => fixed.indexOf(name));
  const indexes = labelled.map((name, index) => {
    if (byName[index] >= 0) return byName[index];
    if (index >= fixed.length || byName.includes(index)) return classes.push(name) - 1;
    if (fixed[index] === unnamed[index]) classes[index] = name;
    return index;
  });
  return { classes, indexes };
}

export function renumber(labels: LabelMap, indexes: readonly number[]): LabelMap {
  if (indexes.every((to, from) => to === from)) return labels;
  return { ...labels, indexes: labels.indexes.map((index) => indexes[index] ?? index) };
}

export function renumberRuns({ classes, objects, complete }: RunMask, indexes: readonly number[]): RunMask {
  return {
    classes: Array.from(
      { length: Math.max(...indexes) + 1 },
      (_, index) => classes[indexes.indexOf(index)] ?? [],
    ),
    objects: objects?.map((object) => ({ ...object, classIndex: indexes[object.classIndex] })),
    complete,
  };
}
