import { InputError } from "../core/input-error.js";
import { BLACK, channelsOf, classOfColor, greyLevel, type Paint, WHITE } from "./class-colors.js";
import { type ClassList, HIGHEST_LIKELY_INDEX } from "./class-list.js";
import { UNLABELLED } from "./label-map.js";
import { type Entry, entriesOf, hasBackground, paintsOf, type Survey } from "./survey.js";

export interface PaintNumbers {
  /** Paints whose class the files or `classes.txt` state. */
  readonly known: ReadonlyMap<Paint, number>;
  /** Paints whose class had to be chosen. */
  readonly chosen: ReadonlyMap<Paint, number>;
}

/** Finds a class for each paint of the `painted` files, in step with the folder's `indexed` ones. */
export function numberPaints(
  painted: readonly Survey[],
  indexed: readonly Survey[],
  list: ClassList,
): PaintNumbers {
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
