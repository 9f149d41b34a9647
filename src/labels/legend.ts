import { InputError } from "../core/input-error.js";
import { classOfColor } from "./class-colors.js";
import { type ClassList, HIGHEST_LIKELY_INDEX, parseClassList } from "./class-list.js";
import { completeClassNames } from "./class-names.js";
import { type LabelImage, readLabelImage } from "./label-image.js";
import { BACKGROUND, type ClassNames, UNLABELLED } from "./label-map.js";
import { BLACK, channelsOf, greyLevel, type Paint, WHITE } from "./paint.js";
import { hardenEdges } from "./soft-edges.js";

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
}

export interface LabelFile {
  readonly name?: string;
  readonly bytes: Uint8Array;
}

/** The paints in use in a file, without its pixels. */
export type Survey = Pick<LabelImage, "paints" | "palette"> & { readonly name?: string };

/**
 * Decides the classes for a whole folder at once, since a file that lacks a colour cannot tell what number the
 * next one has. Files are read one at a time. One that is not a label PNG is passed over: `decodeLabels` says why.
 */
export function labelLegend(files: Iterable<LabelFile>, classesFile: string | Uint8Array = ""): Legend {
  const list = parseClassList(classesFile);
  const surveys = new Map<string, Survey>();
  for (const { name, bytes } of files) {
    try {
      const { paints, palette } = hardenEdges(readLabelImage(bytes, name), name);
      surveys.set(JSON.stringify([palette, ...paints]), { name, paints, palette });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }
  return decideLegend([...surveys.values()], list);
}

export function decideLegend(surveys: readonly Survey[], list: ClassList): Legend {
  const hasBackground = (list.names[0] ?? BACKGROUND) === BACKGROUND;
  const byPaletteIndex = palettesAgree(surveys.filter(isIndexed), surveys, list, hasBackground);
  const painted = surveys.filter((survey) => !(byPaletteIndex && isIndexed(survey)));
  const found = new Set(painted.flatMap(paintsOf));
  const known = new Map([
    ...(byPaletteIndex ? surveys.filter(isIndexed).flatMap(entriesOf) : []).filter(
      ([paint]) => paint !== BLACK && paint !== WHITE && found.has(paint),
    ),
    ...greyIndexes(painted, list),
    ...list.paints,
  ]);
  if (![...list.paints.values()].includes(0) && found.has(BLACK) && !known.has(BLACK)) known.set(BLACK, 0);
  const open = [...found].filter((paint) => !known.has(paint) && classOfColor(paint) === undefined);
  const chosen = numberPaints(open, new Set(known.values()), list, hasBackground);
  const classOfPaint = Object.fromEntries([...known, ...chosen]);

  const names = [...list.names];
  const paints: (Paint | null)[] = [];
  for (const [paint, index] of [...list.paints, ...chosen]) if (index !== UNLABELLED) paints[index] = paint;
  for (const [paint, index] of chosen) {
    if (index === 0 ? paint !== WHITE : chosen.size > 1) names[index] ??= paint;
  }
  const used = surveys.flatMap((survey) => [
    ...classesOfCodes(survey, { byPaletteIndex, classOfPaint }).values(),
  ]);
  const highest = used.reduce((most, index) => (index === UNLABELLED ? most : Math.max(most, index)), 0);
  const classes = completeClassNames(names, highest + 1);
  const notes = [
    ...(chosen.size > 1 ? [describeChoice(chosen, classes)] : []),
    ...(known.get(WHITE) === UNLABELLED && !list.paints.has(WHITE) ? [VOID_NOTE] : []),
  ];
  return {
    classes,
    paints: classes.map((_, index) => paints[index] ?? null),
    notes,
    byPaletteIndex,
    classOfPaint,
  };
}

/** The class of each code of one file. */
export function classesOfCodes(
  survey: Survey,
  legend: Pick<Legend, "byPaletteIndex" | "classOfPaint">,
): Map<number, number> {
  const indexed = isOurs(survey) || (legend.byPaletteIndex && isIndexed(survey));
  const classOf = (code: number, paint: Paint | null): number => {
    if (paint === null) return UNLABELLED;
    const index = indexed ? code : (legend.classOfPaint[paint] ?? classOfColor(paint));
    if (index !== undefined) return index;
    throw new InputError("unknown-label-color", {
      at: { file: survey.name },
      problem: `the colour ${paint} is in none of the files that the classes were numbered from`,
      remedy: "Make the legend from all label files of the folder.",
    });
  };
  return new Map(Array.from(survey.paints, ([code, paint]) => [code, classOf(code, paint)]));
}

const VOID_NOTE = "The labels hold 255 beside class indexes, so 255 is taken as unlabelled.";

const paintsOf = ({ paints }: Survey) => [...paints.values()].filter((paint) => paint !== null);
const entriesOf = ({ paints }: Survey) =>
  [...paints].flatMap(([code, paint]) => (paint === null ? [] : [[paint, code] as const]));

/** A mask as `encodeLabels` writes it. */
function isOurs(survey: Survey): boolean {
  const hasOwnColor = ([paint, code]: readonly [Paint, number]) =>
    code === (paint === BLACK ? 0 : classOfColor(paint));
  return survey.palette !== undefined && entriesOf(survey).every(hasOwnColor);
}

/** Whether a file has someone else's palette, and one that is more than a packed form of greys or of our colours. */
function isIndexed(survey: Survey): boolean {
  if (!survey.palette || isOurs(survey)) return false;
  const entries = entriesOf(survey);
  if (entries.every(([paint, code]) => greyLevel(paint) === code)) return false;
  const speaksForItself = (paint: Paint) =>
    greyLevel(paint) !== undefined || classOfColor(paint) !== undefined;
  const blackAndWhite = entries.every(([paint, code]) => paint === (code === 0 ? BLACK : WHITE));
  if (blackAndWhite && survey.paints.has(UNLABELLED)) return false;
  return survey.palette === "full" || !entries.every(([paint]) => speaksForItself(paint));
}

/** A program that packs pictures gives each file a palette in an order of its own. Then only colours can be trusted. */
function palettesAgree(
  indexed: Survey[],
  all: readonly Survey[],
  list: ClassList,
  hasBackground: boolean,
): boolean {
  const firstCodes = indexed.flatMap((survey) => [...new Map(entriesOf(survey).reverse())]);
  const blackIsZero = hasBackground && all.some((survey) => paintsOf(survey).includes(BLACK));
  const pairs = [...firstCodes, ...list.paints, ...(blackIsZero ? [[BLACK, 0] as const] : [])];
  const [codeOfPaint, paintOfCode] = [new Map(pairs), new Map(pairs.map(([paint, code]) => [code, paint]))];
  const repeatsColors = indexed.some((survey) => new Set(paintsOf(survey)).size < paintsOf(survey).length);
  if (repeatsColors) return true;
  if (pairs.some(([paint, code]) => codeOfPaint.get(paint) !== code)) return false;
  const packed = indexed.every(({ palette }) => palette === "trimmed");
  return !packed || pairs.every(([paint, code]) => paintOfCode.get(code) === paint);
}

/** The greys that are class indexes, if the folder has such, and what 255 then means. */
function greyIndexes(surveys: readonly Survey[], list: ClassList): (readonly [Paint, number])[] {
  const indexesIn = (survey: Survey) =>
    paintsOf(survey)
      .map((paint) => [paint, greyLevel(paint) ?? 0] as const)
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
function numberPaints(paints: Paint[], taken: Set<number>, list: ClassList, hasBackground: boolean) {
  const rank = (paint: Paint) => channelsOf(paint).reduceRight((sum, channel) => 256 * sum + channel);
  const brightness = (paint: Paint) => channelsOf(paint).reduce((sum, channel) => sum + channel);
  const chosen = new Map<Paint, number>();
  if (!taken.has(0) && paints.length > 1 && paints.length + taken.size >= list.names.length) {
    const onPaper = hasBackground && paints.includes(WHITE) && paints.some((paint) => !greyLevel(paint));
    chosen.set(onPaper ? WHITE : paints.reduce((a, b) => (brightness(b) < brightness(a) ? b : a)), 0);
  }
  let next = 1;
  for (const paint of paints.toSorted((a, b) => rank(a) - rank(b))) {
    while (taken.has(next)) next++;
    if (!chosen.has(paint)) chosen.set(paint, next++);
  }
  if (next <= UNLABELLED) return chosen;
  throw new InputError("too-many-classes", {
    problem: `the labels have ${paints.length} colours, and there can be at most ${UNLABELLED} classes`,
    remedy: "Paint each class in one flat colour, the same in every file.",
  });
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
