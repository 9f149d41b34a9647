import { InputError } from "../core/input-error.js";
import { BLACK, channelsOf, classOfColor, greyLevel, type Paint, WHITE } from "./class-colors.js";
import { type ClassList, HIGHEST_LIKELY_INDEX, parseClassList } from "./class-list.js";
import { type ClassNames, completeClassNames, UNLABELLED } from "./label-map.js";
import { type PackedLabels, packLabels } from "./packed-labels.js";
import {
  distinctSurveys,
  type Entry,
  entriesOf,
  hasBackground,
  isIndexed,
  isOurs,
  paintsOf,
  palettesAgree,
  type Survey,
} from "./survey.js";

const VOID_NOTE = "The labels hold 255 beside class indexes, so 255 is taken as unlabelled.";

/** How the label files of one folder number their classes, as plain JSON data. */
export interface Legend {
  readonly classes: ClassNames;
  /** By class, the colour that stands for it, where that had to be decided. `formatClassNames` records them. */
  readonly paints: readonly (Paint | null)[];
  /** What was decided for the user, as sentences to show. */
  readonly notes: readonly string[];
  /** Whether a palette index is a class number. If not, the colour counts. */
  readonly byPaletteIndex: boolean;
  readonly classOfPaint: Readonly<Record<Paint, number | undefined>>;
  /** Palette indexes that `classes.txt` says are the background or unlabelled. */
  readonly aliases?: Readonly<Record<number, number | undefined>>;
  /** True if the numbers in masks are objects of class 1. */
  readonly instances?: boolean;
}

export interface LabelFile {
  readonly name?: string;
  readonly bytes: Uint8Array;
}

/**
 * Decides the classes for a whole folder at once, since a file that lacks a colour cannot tell what number the
 * next one has. Files are read one at a time. One that is not a label PNG is passed over: `decodeLabels` says why.
 */
export function labelLegend(files: Iterable<LabelFile>, classesFile: string | Uint8Array = ""): Legend {
  const list = parseClassList(classesFile);
  const surveys = distinctSurveys();
  for (const file of files) {
    const labels = packIfLabels(file);
    if (labels) surveys.add(labels.survey);
  }
  return decideLegend(surveys.all(), list);
}

export function packIfLabels({ name, bytes }: LabelFile): PackedLabels | undefined {
  try {
    return packLabels(bytes, { name });
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

export function decideLegend(surveys: readonly Survey[], list: ClassList): Legend {
  const byPaletteIndex = palettesAgree(surveys, list);
  const indexed = new Set(byPaletteIndex ? surveys.filter(isIndexed) : []);
  const painted = surveys.filter((survey) => !indexed.has(survey));
  const { known, chosen } = numberPaints(painted, [...indexed], list);
  const aliases = Object.fromEntries(list.aliases);
  const numbering = { byPaletteIndex, classOfPaint: Object.fromEntries([...known, ...chosen]), aliases };

  const names = [...list.names];
  for (const [paint, index] of chosen) {
    if (index === 0 ? paint !== WHITE : chosen.size > (chosen.get(WHITE) === 0 ? 2 : 1))
      names[index] ??= paint;
  }
  const used = new Set(surveys.flatMap((survey) => [...classesOfCodes(survey, numbering).values()]));
  used.delete(UNLABELLED);
  const classes = completeClassNames(names, Math.max(0, ...used) + 1);
  const paintOfClass = new Map([...list.paints, ...chosen].map(([paint, index]) => [index, paint]));
  const notes = [
    ...(chosen.size > 1 ? [describeChoice(chosen, classes)] : []),
    ...(known.get(WHITE) === UNLABELLED && !list.paints.has(WHITE) ? [VOID_NOTE] : []),
  ];
  return { ...numbering, classes, paints: classes.map((_, index) => paintOfClass.get(index) ?? null), notes };
}

/** The class of each code of one file. */
export function classesOfCodes(
  survey: Survey,
  legend: Pick<Legend, "byPaletteIndex" | "classOfPaint" | "aliases">,
): Map<number, number> {
  const indexed = isOurs(survey) || (legend.byPaletteIndex && isIndexed(survey));
  const aliases = isOurs(survey) ? undefined : legend.aliases;
  const classOf = (code: number, paint: Paint | null): number => {
    if (paint === null) return UNLABELLED;
    const index = indexed ? (aliases?.[code] ?? code) : (legend.classOfPaint[paint] ?? classOfColor(paint));
    if (index !== undefined) return index;
    throw new InputError("unknown-label-color", {
      at: { file: survey.name },
      problem: `the colour ${paint} is in none of the files that the classes were numbered from`,
      remedy: "Make the legend from all label files of the folder.",
    });
  };
  return new Map(Array.from(survey.paints, ([code, paint]) => [code, classOf(code, paint)]));
}

function describeChoice(chosen: ReadonlyMap<Paint, number>, classes: ClassNames): string {
  const choices = Array.from(chosen, ([paint, index]) =>
    classes[index] === paint
      ? `${paint} is class ${index}`
      : `${paint} is class ${index} (${classes[index]})`,
  );
  const example = `1 name ${[...chosen.keys()].at(-1)}`;
  return `In the labels, ${choices.join(", ")}. To choose otherwise, write lines such as "${example}" in classes.txt.`;
}

/**
 * Finds a class for each paint of the `painted` files, in step with the folder's `indexed` ones. It is `known` if the
 * files or `classes.txt` state it, and else `chosen`.
 */
function numberPaints(painted: readonly Survey[], indexed: readonly Survey[], list: ClassList) {
  const found = new Set(painted.flatMap(paintsOf));
  const inPalettes = indexed.flatMap(entriesOf).filter(([, code]) => code > 0 && code < UNLABELLED);
  const known = new Map([...inPalettes, ...greyIndexes(painted, list), ...list.paints]);
  if (found.has(BLACK) && !known.has(BLACK) && ![...known.values()].includes(0)) known.set(BLACK, 0);
  const open = [...found].filter((paint) => !known.has(paint) && classOfColor(paint) === undefined);
  // White alone is the 255 of 0/255 labels: the first class, whatever colour the palettes give to that.
  const rivals = open.length === 1 && open[0] === WHITE ? list.paints : known;
  return { known, chosen: chooseNumbers(open, new Set(rivals.values()), list) };
}

/** The greys that are class indexes, if the folder has such, and what 255 then means. */
function greyIndexes(surveys: readonly Survey[], list: ClassList): Entry[] {
  const indexesIn = (survey: Survey) =>
    paintsOf(survey)
      .map((paint): Entry => [paint, greyLevel(paint) ?? 0])
      .filter(([, level]) => level > 0 && level < UNLABELLED);
  const indexes = surveys.flatMap(indexesIn);
  if (!indexes.some(([, level]) => level <= HIGHEST_LIKELY_INDEX || list.names[level])) return [];
  const withWhite = surveys.filter((survey) => paintsOf(survey).includes(WHITE));
  const asVoid = withWhite.find((survey) => indexesIn(survey).length > 0);
  const asClass = withWhite.find((survey) => indexesIn(survey).length === 0);
  if (asVoid && asClass && !list.paints.has(WHITE)) {
    throw new InputError("ambiguous-labels", {
      at: { file: asClass.name },
      problem: `255 could be class 1 here, or unlabelled as it is beside the class indexes of ${asVoid.name}`,
      remedy: 'Add the line "255 ignore" to classes.txt, or save all label files in one form.',
    });
  }
  return [...indexes, [WHITE, asVoid ? UNLABELLED : 1]];
}

/** Gives paints the free class numbers, in the order of PASCAL VOC's palette: red, green, yellow, blue… white. */
function chooseNumbers(
  paints: readonly Paint[],
  taken: ReadonlySet<number>,
  list: ClassList,
): Map<Paint, number> {
  const rank = (paint: Paint) => channelsOf(paint).reduceRight((sum, channel) => 256 * sum + channel);
  const brightness = (paint: Paint) => channelsOf(paint).reduce((sum, channel) => sum + channel);
  const chosen = new Map<Paint, number>();
  if (!taken.has(0) && paints.length > 1 && paints.length + taken.size >= list.names.length) {
    const onPaper =
      hasBackground(list) && paints.includes(WHITE) && paints.some((paint) => !greyLevel(paint));
    chosen.set(onPaper ? WHITE : paints.reduce((a, b) => (brightness(b) < brightness(a) ? b : a)), 0);
  }
  let next = 1;
  for (const paint of paints.toSorted((a, b) => rank(a) - rank(b))) {
    if (chosen.has(paint)) continue;
    while (taken.has(next)) next++;
    chosen.set(paint, next++);
  }
  if (next <= UNLABELLED) return chosen;
  throw new InputError("too-many-classes", {
    problem: `the labels have ${paints.length} colours, and there can be at most ${UNLABELLED} classes`,
    remedy: "Paint each class in one flat colour, the same in every file.",
  });
}
