import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, extname, join, relative, resolve, sep } from "node:path";
import { globSync, isDynamicPattern } from "tinyglobby";
import { InputError } from "../../core/input-error.js";
import { counted, shortList } from "../../core/wording.js";
import { hasKnownSignature, THERMAL_EXTENSIONS } from "../../thermal/formats/index.js";
import { atFile } from "../files/file-errors.js";
import { statePath } from "../files/journal.js";
import { type OutputFolder, readOutputFolder, wroteName } from "../files/output-folder.js";
import { readHead } from "../files/read-file.js";
import { CLASSES_FILE } from "../results/result-layout.js";
import { VIDEO_EXTENSIONS } from "../video/index.js";
import { type FoundFile, type InputFile, nameInputs, withoutExtension } from "./input-names.js";
import { isHidden, type WalkedFolder, walkPastResults } from "./walk.js";

/** Files, folders or patterns, or a list that was made of them before. */
export type Inputs = string | readonly string[] | readonly InputFile[];

export interface ListOptions {
  /** A folder of labels, or one mask: never taken for input. Folders named `labels` never are anyway. */
  readonly labels?: string;
  /** A field log, which is never taken for input either. */
  readonly metadata?: string;
  /** Hears which files were left out because they are no images, as a sentence. */
  readonly onNote?: (note: string) => void;
}

interface Search {
  /** The real path of the labels. */
  readonly labels?: string;
  /** Collects the files that are no images. */
  readonly strays: string[];
}

const EXTENSIONS = [...THERMAL_EXTENSIONS, ...VIDEO_EXTENSIONS];
const TEXT = /\.(csv|tsv|txt|dat|asc)$/i;
const NEVER_IMAGE =
  /\.(json|geojson|html?|xml|xmp|md|log|ini|db|pdf|docx?|pptx?|zip|roi|ya?ml|py|r|m|js|sh|svg)$/i;

/**
 * Finds the images and videos in files, folders (at any depth) and globs, sorted by name, each once.
 * Hidden files, notes, labels and the tool's own output are left out, unless one is the only input.
 */
export function listInputs(
  given: Inputs,
  { labels, metadata, onNote }: ListOptions = {},
): readonly InputFile[] {
  const inputs = typeof given === "string" ? [given] : given;
  if (!inputs.every((input) => typeof input === "string")) return inputs as readonly InputFile[];
  const search: Search = {
    labels: labels && existsSync(labels) ? realpathSync(labels) : undefined,
    strays: [],
  };
  const isLog = (path: string) => metadata !== undefined && resolve(path) === resolve(metadata);
  const found = inputs
    .flatMap((input) =>
      atFile(input, () =>
        inputs.length > 1 && cameWithTheOthers(input, search) ? [] : expand(input, search),
      ),
    )
    .filter(({ path }) => !isLog(path));
  const strays = search.strays.filter((path) => !isLog(path));
  if (strays.length > 0)
    onNote?.(`Left out ${counted(strays.length, "file")} with no image: ${shortList(strays, 3)}.`);
  if (found.length === 0) {
    throw new InputError("no-inputs", {
      at: { file: inputs.join(", ") },
      problem: "there are no images here",
      remedy: "Give thermal images or videos, a folder that holds some, or a pattern that matches some.",
    });
  }
  return nameInputs(inputs.length > 1 ? withoutRepeats(found) : found);
}

function withoutRepeats(found: readonly FoundFile[]): FoundFile[] {
  const seen = new Set<string>();
  return found.filter(({ path }) => !seen.has(resolve(path)) && seen.add(resolve(path)));
}

/** A shell turns `study/*` into all that is there, notes and labels too. */
function cameWithTheOthers(input: string, search: Search): boolean {
  if (!existsSync(input)) return false;
  if (realpathSync(input) === search.labels) return true;
  if (statSync(input).isDirectory()) return isLabelFolder(input, undefined);
  if (!isHidden(basename(input)) && isMeantAsImage(input)) return false;
  search.strays.push(input);
  return true;
}

function expand(input: string, search: Search): FoundFile[] {
  if (!existsSync(input) && isDynamicPattern(input)) return matchPattern(input, search);
  if (statSync(input).isDirectory()) return searchFolder(input, search);
  return [{ path: input, root: dirname(resolve(input)), file: basename(input) }];
}

/** A pattern picks from what the folder before its first wildcard holds, so the same files are left out. */
function matchPattern(input: string, search: Search): FoundFile[] {
  const parts = input.split(sep).join("/").split("/");
  const isFixed = (count: number) =>
    !isDynamicPattern(parts[count - 1] || ".") || existsSync(parts.slice(0, count).join("/"));
  const fixed = parts.findIndex((_, index) => !isFixed(index + 1));
  const base = fixed > 0 ? `${parts.slice(0, fixed).join("/")}/` : ".";
  const pattern = parts.slice(Math.max(fixed, 0)).join("/");
  const matches = new Set(globSync(pattern, { cwd: base }));
  const folders = globSync(pattern, { cwd: base, onlyDirectories: true, expandDirectories: false });
  const isMatch = (file: string) => matches.has(file) || folders.some((folder) => file.startsWith(folder));
  const found = searchFolder(base, search, isMatch);
  if (found.length > 0) return found;
  throw new InputError("no-inputs", {
    at: { file: input },
    problem: "no image matches this pattern",
    remedy: "Check the path and its spelling; capitals count.",
  });
}

function searchFolder(folder: string, search: Search, isMatch = (_file: string) => true): FoundFile[] {
  const written: OutputFolder[] = [];
  const isOurs = (path: string) => written.some((output) => wasWritten(output, path));
  const root = resolve(folder);
  const all: FoundFile[] = [];
  for (const visited of walkPastResults(folder)) {
    if (existsSync(statePath(visited.path))) written.push(readOutputFolder(visited.path));
    for (const name of candidates(visited, search.labels)) {
      const [path, file] = [join(visited.path, name), visited.prefix + name];
      if (!isMatch(file)) continue;
      if (isMeantAsImage(path)) all.push({ path, root, file });
      else if (!isOurs(path)) search.strays.push(path);
    }
  }
  const theirs = all.filter(({ path }) => !isOurs(path));
  // A folder with nothing but converted frames or simulated scenes was named for their sake.
  return theirs.length > 0 ? theirs : all;
}

function wasWritten(output: OutputFolder, path: string): boolean {
  return wroteName(output, relative(output.path, path).split(sep).join("/"));
}

/** Keeps the walk out of folders of labels, and gives the files of this folder that are none. */
function candidates({ path, files, folders }: WalkedFolder, labels: string | undefined): string[] {
  const real = realpathSync(path);
  for (const name of folders) if (isLabelFolder(join(path, name), labels)) folders.delete(name);
  const excluded = new Set<string>();
  if (labels && dirname(labels) === real) excluded.add(basename(labels));
  // Where labels lie among the images, `a.png` beside `a.jpg` is its label.
  for (const name of real === labels ? files : []) {
    if (!/\.png$/i.test(name) && isMeantAsImage(join(path, name)))
      excluded.add(`${withoutExtension(name)}.png`);
  }
  return files.filter((name) => !excluded.has(name));
}

function isLabelFolder(path: string, labels: string | undefined): boolean {
  if (basename(path).toLowerCase() === "labels" || realpathSync(path) === labels) return true;
  if (!existsSync(join(path, CLASSES_FILE))) return false;
  const files = readdirSync(path, { withFileTypes: true }).filter(
    (entry) => entry.isFile() && !isHidden(entry.name),
  );
  return files.every(({ name }) => name === CLASSES_FILE || /\.(png|json)$/i.test(name));
}

/**
 * Whether a file found in a folder is meant as an image. One with an image's extension always is, so that a
 * broken one is reported. Text is if it has rows of numbers, which tells an exported matrix from notes.
 */
function isMeantAsImage(path: string): boolean {
  if (EXTENSIONS.includes(extname(path).toLowerCase()) && !TEXT.test(path)) return true;
  if (NEVER_IMAGE.test(path)) return false;
  try {
    const head = readHead(path);
    return head.length === 0 ? /\.csv$/i.test(path) : hasKnownSignature(head) || hasRowsOfNumbers(head);
  } catch {
    // Reading it as an image will say what is wrong.
    return true;
  }
}

function hasRowsOfNumbers(head: Buffer): boolean {
  // Without its zero bytes, UTF-16 has the digits of ASCII.
  const lines = head
    .toString("latin1")
    .replaceAll("\0", "")
    .split(/[\r\n]+/);
  let numbers = 0;
  for (const line of lines) {
    const count = line.match(/\d+(\.\d+)?/g)?.length ?? 0;
    if (count < 3 || /[a-z]{2}|\d[-/:]\d/i.test(line.replace(/nan/gi, ""))) continue;
    numbers += count;
    if (numbers >= 9) return true;
  }
  return false;
}
