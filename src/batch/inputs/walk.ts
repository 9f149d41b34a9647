import { accessSync, constants, type Dirent, existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { statePath } from "../files/journal.js";
import { OWNER_FILE, RESULT_FILES, RESULT_FOLDERS } from "../results/result-layout.js";

export interface WalkedFolder {
  readonly path: string;
  /** Its path below the root, with `/` after each part; empty for the root. */
  readonly prefix: string;
  readonly files: readonly string[];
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

function readFolder(path: string) {
  const files: string[] = [];
  const folders: string[] = [];
  const links = new Set<string>();
  for (const entry of readdirSync(path, { withFileTypes: true })) {
    if (isHidden(entry.name)) continue;
    if (entry.isSymbolicLink()) links.add(entry.name);
    if (isFolder(entry, path)) folders.push(entry.name);
    else if (entry.isFile() || entry.isSymbolicLink() || entry.isDirectory()) files.push(entry.name);
  }
  // Sorted, so that every machine picks the same of two links to one folder.
  return { files, folders: new Set(folders.sort()), links };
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

/** Whether `segment`, `measure` or `merge` has begun to write to this folder. */
export function holdsResults(folder: string): boolean {
  return existsSync(statePath(folder, OWNER_FILE));
}

/** A folder that `segment` wrote stands for its masks. */
export function masksIn(path: string): string {
  return holdsResults(path) && existsSync(join(path, "masks")) ? join(path, "masks") : path;
}

/** Like `walk`, but blind to results. The user's own files may lie beside them. */
export function* walkPastResults(root: string): Generator<WalkedFolder> {
  const summaries: string[] = Object.values(RESULT_FILES);
  for (const folder of walk(root)) {
    if (!holdsResults(folder.path)) {
      yield folder;
      continue;
    }
    for (const name of RESULT_FOLDERS) folder.folders.delete(name);
    yield { ...folder, files: folder.files.filter((name) => !summaries.includes(name)) };
  }
}
