import { dirname, posix, relative, sep } from "node:path";
import type { ReadOptions } from "../../thermal/read-options.js";

/** One image or video among a command's inputs. */
export interface InputFile {
  /** Where to read it. */
  readonly path: string;
  /** Its path below its input folder, with `/`: what tables call it. No two inputs share it. */
  readonly file: string;
  /** `file` without its extension, unless that would be another input's too. Labels and masks take this name. */
  readonly stem: string;
  /** Its own settings, from a field log. They take the place of those given for all. */
  readonly read?: ReadOptions;
  /** What a field log or a name pattern says of it, by column. */
  readonly fields?: Readonly<Record<string, string>>;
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
export function sortedByName<T>(items: readonly T[], nameOf: (item: T) => string): T[] {
  // Each number is preceded by its length, so that a longer one sorts later.
  const padded = (name: string) =>
    name.replace(/0*(\d+)/g, (_, digits: string) => `0${String.fromCharCode(digits.length)}${digits}`);
  const keyed = items.map((item) => ({ item, name: nameOf(item), key: padded(foldName(nameOf(item))) }));
  const compare = (a: string, b: string) => (a < b ? -1 : Number(a > b));
  keyed.sort((a, b) => compare(a.key, b.key) || compare(a.name, b.name));
  return keyed.map(({ item }) => item);
}

/** Sorts files and gives each a name that no other has. */
export function nameInputs(found: readonly FoundFile[]): InputFile[] {
  const files = sortedByName(rootsClash(found) ? belowCommonParent(found) : found, ({ file }) => file);
  const stems = files.map(plainStem);
  // `a/000001.jpg` also lays claim to `a`, which is where the frames of a video `a.seq` would go.
  const videoStems = stems.filter((stem) => /\/\d{6,}$/.test(stem)).map((stem) => posix.dirname(stem));
  const claims = new Map<string, number>();
  for (const stem of [...stems, ...videoStems]) claims.set(stem, (claims.get(stem) ?? 0) + 1);
  return files.map(({ path, file }, place) => {
    if (claims.get(stems[place]) === 1) return { path, file, stem: withoutExtension(file) };
    let stem = file;
    for (let copy = 2; claims.has(foldName(stem)); copy++) stem = `${file}~${copy}`;
    claims.set(foldName(stem), 1);
    return { path, file, stem };
  });
}

function plainStem({ file }: FoundFile): string {
  return foldName(withoutExtension(file));
}

function rootsClash(found: readonly FoundFile[]): boolean {
  const rootOfStem = new Map(found.map((file) => [plainStem(file), file.root]));
  return found.some((file) => rootOfStem.get(plainStem(file)) !== file.root);
}

function belowCommonParent(found: readonly FoundFile[]): FoundFile[] {
  let parent = found[0].root;
  for (const { root } of found)
    while (!isInside(root, parent) && parent !== dirname(parent)) parent = dirname(parent);
  return found.map(({ path, root, file }) => {
    // On Windows, a folder on another drive keeps the drive's letter as its first part.
    const folders = relative(parent, root).replace(":", "").split(sep);
    return { path, root: parent, file: posix.join(...folders, file) };
  });
}

/** Whether an absolute path is the folder or lies below it. */
export function isInside(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}
