import { accessSync, constants, type Dirent, opendirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import type { LazyList } from "../lists/lazy-list.js";
import { packTexts } from "../lists/pack-texts.js";

export interface WalkedFolder {
  readonly path: string;
  /** Its path below the root, with `/` after each part; empty for the root. */
  readonly prefix: string;
  /** In the file system's order. */
  readonly files: LazyList<string>;
  /** Remove a name to keep the walk out of that folder. */
  readonly folders: Set<string>;
}

/** What operating systems and file servers leave in folders. */
export function isHidden(name: string): boolean {
  return /^(\.|~\$|__MACOSX$|@eaDir$|\$RECYCLE\.BIN$|System Volume Information$|lost\+found$)/.test(name);
}

/** Visits a folder and all below it, parents first. Links are followed, but no folder is visited twice. */
export function* walk(root: string): Generator<WalkedFolder> {
  const seen = new Set<string>();
  const waiting = [{ path: root, prefix: "" }];
  const linked: typeof waiting = [];
  // Links come last, so that a folder goes by its own name rather than by a link's.
  for (let next = waiting.pop(); next; next = waiting.pop() ?? linked.shift()) {
    const { path, prefix } = next;
    const real = realpathSync(path);
    if (seen.has(real)) continue;
    seen.add(real);
    const { files, folders, links } = readFolder(path);
    yield { path, prefix, files, folders };
    for (const name of folders) {
      (links.has(name) ? linked : waiting).push({ path: join(path, name), prefix: `${prefix}${name}/` });
    }
  }
}

/** Entry by entry, since one folder may hold a whole study. */
function readFolder(path: string) {
  const folders: string[] = [];
  const links = new Set<string>();
  function* files() {
    for (let entry = listing.readSync(); entry; entry = listing.readSync()) {
      if (isHidden(entry.name)) continue;
      if (isFolder(entry, path)) {
        folders.push(entry.name);
        if (entry.isSymbolicLink()) links.add(entry.name);
      } else if (entry.isFile() || entry.isSymbolicLink() || entry.isDirectory()) yield entry.name;
    }
  }
  const listing = opendirSync(path);
  try {
    // Sorted, so that every machine picks the same of two links to one folder.
    return { files: packTexts(files()), folders: new Set(folders.sort()), links };
  } finally {
    listing.closeSync();
  }
}

function isFolder(entry: Dirent, parent: string): boolean {
  if (!entry.isSymbolicLink() && !entry.isDirectory()) return false;
  const path = join(parent, entry.name);
  try {
    accessSync(path, constants.R_OK | constants.X_OK);
    return statSync(path).isDirectory();
  } catch {
    // A broken link or a locked folder counts as a file: reading it reports the fault, and the rest goes on.
    return false;
  }
}
