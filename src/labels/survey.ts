import { BLACK, classOfColor, greyLevel, greyPaint, type Paint, WHITE } from "./class-colors.js";
import { type ClassList, HIGHEST_LIKELY_INDEX } from "./class-list.js";
import type { LabelImage } from "./label-image.js";
import { BACKGROUND, UNLABELLED } from "./label-map.js";

/** The paints in use in a label file, without its pixels. */
export type Survey = Pick<LabelImage, "paints" | "palette"> & { readonly name?: string };

/** Collects surveys, and keeps one of those that say the same about the classes: `add` gives that one. */
export function distinctSurveys(): { add(survey: Survey): Survey; all(): Survey[] } {
  const surveys = new Map<string, Survey>();
  return {
    add(survey) {
      const key = JSON.stringify([survey.palette, ...survey.paints]);
      const kept = surveys.get(key) ?? survey;
      surveys.set(key, kept);
      return kept;
    },
    all: () => [...surveys.values()],
  };
}

export type Entry = readonly [paint: Paint, code: number];

export function entriesOf({ paints }: Survey): Entry[] {
  return [...paints].flatMap(([code, paint]) => (paint === null ? [] : [[paint, code] as const]));
}

export function paintsOf(survey: Survey): Paint[] {
  return entriesOf(survey).map(([paint]) => paint);
}

export function hasBackground({ names }: ClassList): boolean {
  return (names[0] ?? BACKGROUND) === BACKGROUND;
}

/** A mask as `encodeLabels` writes it. */
export function isOurs(survey: Survey): boolean {
  const hasOwnColor = ([paint, code]: Entry) => code === (paint === BLACK ? 0 : classOfColor(paint));
  return survey.palette !== undefined && entriesOf(survey).every(hasOwnColor);
}

/** Whether a file has someone else's palette, and one that is more than a packed form of another kind of labels. */
export function isIndexed(survey: Survey): boolean {
  if (!survey.palette || isOurs(survey)) return false;
  const entries = entriesOf(survey);
  if (repeatsColors(survey)) return true;
  const spellsItsIndex = ([paint, code]: Entry) => greyLevel(paint) === code;
  if (entries.every(spellsItsIndex)) return false;
  return survey.palette === "full" || !entries.every(([paint]) => paint === WHITE || tellsItsClass(paint));
}

function repeatsColors(survey: Survey): boolean {
  return new Set(paintsOf(survey)).size < paintsOf(survey).length;
}

function tellsItsClass(paint: Paint): boolean {
  return (greyLevel(paint) ?? UNLABELLED) <= HIGHEST_LIKELY_INDEX || classOfColor(paint) !== undefined;
}

/**
 * Whether palette indexes are the classes throughout a folder. A program that packs pictures gives each file a
 * palette of its own, in an order of its own, and then only the colours can be trusted.
 */
export function palettesAgree(surveys: readonly Survey[], list: ClassList): boolean {
  const indexed = surveys.filter(isIndexed);
  if (indexed.some(repeatsColors)) return true;
  const allPaints = surveys.flatMap(paintsOf);
  const aliased = new Set(Array.from(list.aliases.keys(), greyPaint));
  const entries = [
    ...indexed.flatMap(entriesOf),
    ...[...list.paints].filter(([paint]) => !aliased.has(paint)),
  ];
  if (hasBackground(list) && allPaints.includes(BLACK)) entries.push([BLACK, 0]);
  const codeOfPaint = new Map(entries);
  if (entries.some(([paint, code]) => codeOfPaint.get(paint) !== code)) return false;
  if (indexed.some(({ palette }) => palette === "full")) return true;
  const oneColorAnIndex = new Set(codeOfPaint.values()).size === codeOfPaint.size;
  return oneColorAnIndex && allPaints.every((paint) => codeOfPaint.has(paint) || tellsItsClass(paint));
}
