import { join } from "node:path";
import { sortedByName } from "../inputs/input-names.js";
import { walkPastResults } from "../inputs/own-results.js";
import type { LazyList } from "../lists/lazy-list.js";
import { packTexts } from "../lists/pack-texts.js";

export interface ListedFile {
  readonly path: string;
  /** Its path below the folder, with `/`. */
  readonly file: string;
}

/** The files below a folder whose names fit a pattern, in order. Results that lie inside it are left out. */
export function listFiles(folder: string, pattern: RegExp): LazyList<ListedFile> {
  function* matches() {
    for (const { prefix, files } of walkPastResults(folder))
      for (const name of files) if (pattern.test(name)) yield prefix + name;
  }
  return sortedByName(packTexts(matches()), (file) => file).map((file) => ({
    path: join(folder, file),
    file,
  }));
}
