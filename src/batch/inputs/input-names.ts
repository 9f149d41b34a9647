import { dirname, posix, relative, sep } from "node:path";
import { indexBy } from "../lists/index-by.js";
import { LazyList } from "../lists/lazy-list.js";
import { packTexts } from "../lists/pack-texts.js";

/** One image or video among a command's inputs. */
export interface InputFile {
  /** Where to read it. */
  readonly path: string;
  /** Its path below its input folder, with `/`: what tables call it. No two inputs share it. */
  readonly file: string;
  /** `file` without its extension, unless that would be another input's too. Labels and masks take this name. */
  readonly stem: string;
}

/** A file, and the absolute path of the input folder that it was found in. */
export interface FoundFile {
  readonly path: string;
  readonly root: string;
  readonly file: string;
}

/** The name, without extension, of a frame's label, mask or overlay: `STEM`, or `STEM/000123` in a video. */
export function frameName(stem: string, frame: number, frames: number): string {
  return frames > 1 ? `${stem}/${String(frame).padStart(6, "0")}` : stem;
}

export function withoutExtension(file: string): string {
  return file.slice(0, file.length - posix.extname(file).length);
}

/** Names that are equal in this form are one file on macOS or Windows. */
export function foldName(name: string): string {
  return name.normalize().toLowerCase();
}

/** As people count (`img2` before `img10`), and the same in every locale, so that all machines agree on shards. */
export function sortedByName<T>(items: LazyList<T>, nameOf: (item: T) => string): LazyList<T> {
  // Each number is preceded by its length, so that a longer one sorts later.
  const padded = (name: string) =>
    name.replace(/0*(\d+)/g, (_, digits: string) => `0${String.fromCharCode(digits.length)}${digits}`);
  const names = items.map(nameOf);
  const keys = packTexts(names.map((name) => padded(foldName(name))));
  const compare = (a: string, b: string) => (a < b ? -1 : Number(a > b));
  return items.sortedByPlace((a, b) => compare(keys.at(a), keys.at(b)) || compare(names.at(a), names.at(b)));
}

/** Sorts files and gives each a name that no other has. */
export function nameInputs(found: LazyList<FoundFile>): LazyList<InputFile> {
  const files = sortedByName(rootsClash(found) ? belowCommonParent(found) : found, ({ file }) => file);
  const copies = numberCopies(files);
  return files.map(({ path, file }, place) => ({ path, file, stem: stemOf(file, copies[place]) }));
}

/** `copy` is 0 for a stem that is free, 1 if the extension must stay, and more if even that is not enough. */
function stemOf(file: string, copy: number): string {
  if (copy === 0) return withoutExtension(file);
  return copy === 1 ? file : `${file}~${copy}`;
}

function plainStem({ file }: FoundFile): string {
  return foldName(withoutExtension(file));
}

function numberCopies(files: LazyList<FoundFile>): Uint32Array {
  const stems = files.map(plainStem);
  // `a/000001.jpg` also lays claim to `a`, which is where the frames of a video `a.seq` would go.
  const videoStems = stems.map((stem) => (/\/\d{6,}$/.test(stem) ? posix.dirname(stem) : undefined));
  const claimsOn = indexBy(LazyList.concat([stems, videoStems]), (stem) => stem);
  const given = new Set<string>();
  const isTaken = (stem: string) => given.has(stem) || !claimsOn(stem).next().done;
  const copies = new Uint32Array(files.length);
  for (const [place, found] of files.entries()) {
    const [, rival] = claimsOn(plainStem(found));
    if (!rival) continue;
    const stem = () => foldName(stemOf(found.file, copies[place]));
    do copies[place]++;
    while (isTaken(stem()));
    given.add(stem());
  }
  return copies;
}

function rootsClash(found: LazyList<FoundFile>): boolean {
  const firstRoot = found.at(0).root;
  if (!found.find(({ root }) => root !== firstRoot)) return false;
  const withStem = indexBy(found, plainStem);
  const clash = found.find((file) => {
    const [first] = withStem(plainStem(file));
    return first.item.root !== file.root;
  });
  return clash !== undefined;
}

function belowCommonParent(found: LazyList<FoundFile>): LazyList<FoundFile> {
  let parent = found.at(0).root;
  for (const { root } of found)
    while (!isInside(root, parent) && parent !== dirname(parent)) parent = dirname(parent);
  const files = packTexts(
    // On Windows, a folder on another drive keeps the drive's letter as its first part.
    found.map(({ root, file }) => posix.join(...relative(parent, root).replace(":", "").split(sep), file)),
  );
  return found.map(({ path }, place) => ({ path, root: parent, file: files.at(place) }));
}

/** Whether an absolute path is the folder or lies below it. */
export function isInside(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}
