import { appendFileSync, existsSync, mkdirSync, readFileSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { threadId } from "node:worker_threads";
import { type Contents, type Piece, piecesOf, writeAtomically } from "./atomic-file.js";
import { atFile } from "./file-errors.js";
import { readPieces } from "./file-pieces.js";
import { foreignFileError } from "./output-file.js";
import { hasStamp, type Stamp, stampOf, startStamp } from "./stamps.js";

/** The hidden folder, inside an output folder, where the tool keeps its own records. */
const STATE_FOLDER = ".thermologit";

const LEDGER_FILE = "written";
/** A name's stamp and its contents' stamp. */
const ENTRY_BYTES = 2 * Float64Array.BYTES_PER_ELEMENT;

/**
 * A folder in which only the tool's own, unedited files are replaced. It is plain data, so threads can share it.
 * Names inside it are relative and use `/`.
 */
export interface OutputFolder {
  readonly path: string;
  /** Sorted stamps of the names and contents that had been written here when it was opened. */
  readonly ledger: Float64Array;
}

export function statePath(folder: string, ...names: string[]): string {
  return join(folder, STATE_FOLDER, ...names);
}

function readLedger(folder: string): Buffer {
  const file = statePath(folder, LEDGER_FILE);
  return existsSync(file) ? readFileSync(file) : Buffer.alloc(0);
}

/** Reads what was written to a folder, and changes nothing. */
export function readOutputFolder(path: string): OutputFolder {
  const bytes = readLedger(path);
  const whole = bytes.subarray(0, bytes.length - (bytes.length % ENTRY_BYTES));
  const shared = new SharedArrayBuffer(whole.length);
  new Uint8Array(shared).set(whole);
  return { path, ledger: new Float64Array(shared).sort() };
}

/** Makes a folder ready for `writeInto`. */
export function openOutputFolder(path: string): OutputFolder {
  atFile(path, () => mkdirSync(statePath(path, "drafts"), { recursive: true }));
  const folder = readOutputFolder(path);
  const file = statePath(path, LEDGER_FILE);
  // A full disk may have cut the last entry short.
  if (existsSync(file) && statSync(file).size % ENTRY_BYTES) truncateSync(file, folder.ledger.byteLength);
  return folder;
}

/** Whether the tool has ever written a file of this name. */
export function wroteName(folder: OutputFolder, name: string): boolean {
  return hasStamp(folder.ledger, stampOf(name));
}

/** The stamp that `writeInto` would give for the file as it is now, if there is one. */
export function currentStamp(folder: Pick<OutputFolder, "path">, name: string): Stamp | undefined {
  const path = join(folder.path, name);
  return existsSync(path) ? stampOf(`${name}\0`, readPieces(path)) : undefined;
}

/** Whether nothing would be lost with this file: it is absent, empty, or just as the tool wrote it. */
export function isReplaceable(folder: OutputFolder, name: string): boolean {
  const stamp = currentStamp(folder, name);
  if (stamp === undefined || hasStamp(folder.ledger, stamp) || stamp === stampOf(`${name}\0`)) return true;
  // It may have been written since the folder was opened.
  return readLedger(folder.path).includes(Buffer.from(Float64Array.of(stamp).buffer));
}

/**
 * Writes one file atomically, and returns its stamp. The ledger learns of the file before it appears, so
 * it is known as the tool's own wherever the process is killed. Nothing waits for the disk: what a power
 * cut leaves empty no longer has its stamp, and is made again.
 */
export function writeInto(folder: OutputFolder, name: string, contents: Contents): Stamp {
  const path = join(folder.path, name);
  const running = startStamp();
  running.add(`${name}\0`);
  let stamp = 0;
  writeAtomically(path, passedTo(running.add, contents), {
    draft: statePath(folder.path, "drafts", `${process.pid}-${threadId}`),
    durable: false,
    beforeRename() {
      stamp = running.finish();
      if (!isReplaceable(folder, name) && currentStamp(folder, name) !== stamp) throw foreignFileError(path);
      if (hasStamp(folder.ledger, stamp)) return;
      appendFileSync(
        statePath(folder.path, LEDGER_FILE),
        new Uint8Array(Float64Array.of(stampOf(name), stamp).buffer),
      );
    },
  });
  return stamp;
}

/** Not nested in its caller: V8 keeps all that a nested generator can see until a full collection. */
function* passedTo(onPiece: (piece: Piece) => void, contents: Contents): Generator<Piece> {
  for (const piece of piecesOf(contents)) {
    onPiece(piece);
    yield piece;
  }
}
