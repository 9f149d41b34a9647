import { BACKGROUND, type ClassNames, completeClassNames, type Size } from "../labels/label-map.js";
import {
  complement,
  countPixels,
  intersect,
  type RunMask,
  type Runs,
  shaveRuns,
  unite,
} from "../labels/runs.js";
import { joinShapes, type LinePixel, linePixels, type Roi, type Shape, shapeRuns } from "../labels/shapes.js";
import { connectedParts } from "./components.js";
import { findClass, type MeasureOptions, refuse } from "./options.js";
import { thresholdClasses } from "./threshold.js";

/** What a row of results says of its region, besides what is measured. */
export interface RegionName {
  /** The class's name, or the drawn region's. */
  readonly class: string;
  /** Drawn regions are numbered after the classes, by name. */
  readonly classIndex: number;
  /** The shape of a drawn region. */
  readonly drawn?: Shape["kind"];
  /** From 1. With `split`, from the left, until `nameParts` renumbers them. Drawn regions of one name have it too. */
  readonly part?: number;
  /** True if `part` is the labels' own number, which holds through a series as it is. */
  readonly partIsFixed?: true;
  /** With `split`: how many parts the class has in this frame. */
  readonly count?: number;
  /** With a threshold: these pixels as a share of all that the class or the drawn region has. */
  readonly share?: number;
}

/** The pixels behind one row of results. */
export interface Area {
  readonly name: RegionName;
  readonly runs: Runs;
  /** What shaving leaves. */
  readonly core: Runs;
  /** Where a line's profile is taken. */
  readonly line?: readonly LinePixel[];
}

export interface Areas {
  readonly classes: ClassNames;
  readonly areas: readonly Area[];
  /** Whole, whatever the threshold. */
  readonly reference?: Area;
}

interface Part {
  readonly number?: number;
  readonly runs: Runs;
}

/** A class's objects where the mask tells them apart, and else its connected parts. Only pixels `within` count. */
export function partsOf({ classes, objects = [] }: RunMask, classIndex: number, within?: Runs): Part[] {
  const own = objects.filter((object) => object.classIndex === classIndex);
  return (own.length > 0 ? own : [{ number: 0, runs: classes[classIndex] ?? [] }]).flatMap(
    ({ number, runs }) => {
      const kept = within ? intersect(runs, within) : runs;
      if (number === 0) return connectedParts(kept).map((part): Part => ({ runs: part }));
      return kept.length > 0 ? [{ number, runs: kept }] : [];
    },
  );
}

/** Gives the pixels that a row may keep, if there is a threshold. */
type PastThreshold = (name: RegionName) => Runs | undefined;

/** Decides which rows a frame gets, and which pixels each has. */
export function findAreas(
  size: Size,
  given: RunMask | undefined,
  options: MeasureOptions,
  pastThreshold: PastThreshold,
): Areas {
  const [mask, classes] = given
    ? [given, completeClassNames(options.classes, given.classes.length)]
    : standInMask(size, options, pastThreshold);
  const { rois = [], reference, shave = 0, minPixels = 0, instances } = options;
  const split = options.split || instances;
  const areaOf = (name: RegionName, runs: Runs): Area => {
    const isThin = name.drawn === "spot" || name.drawn === "line";
    return { name, runs, core: isThin ? runs : shaveRuns(runs, shave, size) };
  };

  /** `whole` is all that a class or a drawn region has. `source` holds the same pixels as class `index`. */
  function areasOf(name: RegionName, source: RunMask, index: number): Area[] {
    const whole = source.classes[index] ?? [];
    const past = pastThreshold(name);
    const total = past ? countPixels(whole) : 0;
    const area = (runs: Runs, more?: Partial<RegionName>) =>
      areaOf({ ...name, ...more, ...(total > 0 && { share: countPixels(runs) / total }) }, runs);
    // A drawn region is one thing. Only what a threshold leaves of it can fall apart.
    if ((name.drawn && !past) || (!split && minPixels <= 1))
      return [area(past ? intersect(whole, past) : whole)];
    const parts = partsOf(source, index, past).filter(({ runs }) => countPixels(runs) >= minPixels);
    if (!split) return [area(unite(parts.flatMap(({ runs }) => runs)))];
    const count = parts.length;
    if (count === 0) return [area([], { count })];
    if (instances && parts.every(({ number }) => number)) {
      parts.sort((a, b) => (a.number ?? 0) - (b.number ?? 0));
      return parts.map(({ runs, number }) => area(runs, { part: number, partIsFixed: true, count }));
    }
    return fromLeft(parts).map(({ runs }, order) => area(runs, { part: order + 1, count }));
  }

  const ofClasses = classes.flatMap((name, classIndex) =>
    classIndex === 0 && name === BACKGROUND ? [] : areasOf({ class: name, classIndex }, mask, classIndex),
  );
  const indexes = new Map([...new Set(rois.map(({ name }) => name))].map((name, order) => [name, order]));
  const nameOf = ({ name, kind }: Roi): RegionName => ({
    class: name,
    classIndex: Math.max(classes.length, 1) + (indexes.get(name) ?? 0),
    drawn: kind,
  });
  const ofRois = rois.flatMap((roi) => {
    const areas = areasOf(nameOf(roi), { classes: [shapeRuns(roi, size)] }, 0);
    return roi.kind === "line" ? areas.with(0, { ...areas[0], line: linePixels(roi.points, size) }) : areas;
  });
  const areas = [...ofClasses, ...numberNamesakes(ofRois)];
  if (reference === undefined) return { classes, areas };
  const drawn = rois.filter(({ name }) => name === String(reference));
  if (drawn.length > 0)
    return { classes, areas, reference: areaOf(nameOf(drawn[0]), shapeRuns(joinShapes(drawn), size)) };
  const classIndex = findClass(classes, reference, [...indexes.keys()]);
  const name = { class: classes[classIndex], classIndex };
  return { classes, areas, reference: areaOf(name, mask.classes[classIndex] ?? []) };
}

/** Drawn regions need no mask. A threshold by itself looks at the whole frame, as class 1. */
function standInMask(size: Size, options: MeasureOptions, past: PastThreshold): [RunMask, ClassNames] {
  if (options.rois) return [{ classes: [] }, []];
  const classes = thresholdClasses(options);
  const found = past({ class: classes[1], classIndex: 1 });
  if (!found) return refuse("there is nothing to measure", "Give a mask, `rois`, `above` or `below`.");
  // The background has as many runs again, and is measured only as a reference.
  const background = options.reference === undefined ? [] : complement(found, size);
  return [{ classes: [background, complement([], size)] }, classes];
}

/** Drawn regions that share a name are told apart by their order in the file. */
function numberNamesakes(areas: readonly Area[]): Area[] {
  const totals = new Map<string, number>();
  const orders = areas.map(({ name }) => {
    totals.set(name.class, (totals.get(name.class) ?? 0) + 1);
    return totals.get(name.class);
  });
  return areas.map((area, i) =>
    totals.get(area.name.class) === 1 ? area : { ...area, name: { ...area.name, part: orders[i] } },
  );
}

function fromLeft(parts: readonly Part[]): Part[] {
  const placed = parts.map((part) => ({ part, x: centroidOf(part.runs).x }));
  return placed.sort((a, b) => a.x - b.x).map(({ part }) => part);
}

export function centroidOf(runs: Runs) {
  let sumX = 0;
  let sumY = 0;
  for (const { y, start, end } of runs) {
    sumX += ((end - start) * (start + end - 1)) / 2;
    sumY += (end - start) * y;
  }
  const area = countPixels(runs);
  return { x: sumX / area, y: sumY / area };
}
