import { createHash, type Hash, hash } from "node:crypto";
import { appendFileSync, existsSync, readFileSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Contents, makeFolder, type Piece, piecesOf, writePieces } from "./atomic-file.js";
import { atFile, foreignFileError } from "./file-errors.js";
import { appendToJournal, journalPath, type Outputs, readJournal, statePath } from "./journal.js";
import { readBytes, readPieces } from "./read-file.js";
import { type Stamp, stampFrom, stampOf } from "./stamps.js";

/**
 * A folder in which only the tool's own, unedited files are replaced. It is plain data, so it can be sent to a
 * worker. Names inside it are relative and use `/`.
 *
 * A file is first staged in the hidden folder, then recorded in the journal, and then moved into place. So wherever
 * the process is killed, every visible file is whole and is known as the tool's own.
 */
export interface OutputFolder {
  readonly path: string;
  /** The stamps of the names that were written here, and of the contents under those names. */
  readonly written: Set<Stamp>;
}

/** Reads what was written to a folder, and changes nothing. */
export function readOutputFolder(path: string): OutputFolder {
  const folder = { path, written: new Set(firstReleaseStamps(path)) };
  for (const { line } of readJournal(path)) remember(folder, line.outputs);
  return folder;
}

/** Release 0.1.0 kept the same stamps beside the journal, as 64-bit floats. */
function firstReleaseStamps(folder: string): Float64Array {
  const path = statePath(folder, "written");
  const { buffer } = new Uint8Array(existsSync(path) ? readFileSync(path) : []);
  return new Float64Array(buffer, 0, Math.floor(buffer.byteLength / Float64Array.BYTES_PER_ELEMENT));
}

/** Makes a folder ready for `writeInto`. */
export function openOutputFolder(path: string): OutputFolder {
  atFile(path, () => {
    makeFolder(statePath(path));
    // This ends any half line that a crash has left.
    appendFileSync(journalPath(path), "\n");
  });
  return readOutputFolder(path);
}

/** Whether the tool has written a file of this name. */
export function wroteName(folder: OutputFolder, name: string): boolean {
  return folder.written.has(stampOf(name));
}

/** The stamp of a file as it is now, if there is one. */
export function currentStamp(folder: string, name: string, path = join(folder, name)): Stamp | undefined {
  return existsSync(path) ? stampOf(`${name}\0`, readPieces(path)) : undefined;
}

/** Whether nothing would be lost with this file: it is absent, empty, or just as the tool wrote it. */
export function isReplaceable(folder: OutputFolder, name: string, replacement?: Stamp): boolean {
  const stamp = currentStamp(folder.path, name);
  if (stamp === undefined || stamp === replacement) return true;
  return folder.written.has(stamp) || stamp === stampOf(`${name}\0`);
}

export function checkReplaceable(folder: OutputFolder, outputs: Outputs): void {
  for (const [name, stamp] of Object.entries(outputs))
    if (!isReplaceable(folder, name, stamp)) throw foreignFileError(join(folder.path, name));
}

/** Writes one file atomically, and never over somebody else's. */
export function writeInto(folder: OutputFolder, name: string, contents: Contents): void {
  const outputs = { [name]: stage(folder.path, name, contents) };
  checkReplaceable(folder, outputs);
  appendToJournal(folder.path, { outputs });
  publish(folder, outputs);
}

export function stagingPath(folder: string, name?: string): string {
  return statePath(folder, "staged", name === undefined ? "" : hash("sha1", name));
}

/**
 * Writes a file where it waits to be published, and gives its stamp. Nothing waits for the disk: what a power cut
 * leaves empty no longer has its stamp, and is made again.
 */
export function stage(folder: string, name: string, contents: Contents): Stamp {
  const running = createHash("sha1").update(`${name}\0`);
  atFile(join(folder, name), () => writePieces(stagingPath(folder, name), hashed(contents, running)));
  return stampFrom(running.digest());
}

function* hashed(contents: Contents, running: Hash): Generator<Piece> {
  for (const piece of piecesOf(contents)) {
    running.update(piece);
    yield piece;
  }
}

/** Moves those of the files that are staged into place. The journal must have them already. */
export function publish(folder: OutputFolder, outputs: Outputs): void {
  for (const [name, stamp] of Object.entries(outputs)) {
    const staged = stagingPath(folder.path, name);
    if (!existsSync(staged)) continue;
    checkReplaceable(folder, { [name]: stamp });
    const path = join(folder.path, name);
    atFile(path, () => {
      makeFolder(dirname(path));
      renameSync(staged, path);
    });
  }
  remember(folder, outputs);
}

/** Reads a file of the tool's own, be it staged or in place. */
export function readOutput(folder: string, name: string): Uint8Array {
  const staged = stagingPath(folder, name);
  return readBytes(existsSync(staged) ? staged : join(folder, name));
}

/** Whether each of the files is still as it was written, be it staged or in place. */
export function areIntact(folder: string, outputs: Outputs): boolean {
  return Object.entries(outputs).every(
    ([name, stamp]) =>
      stamp === (currentStamp(folder, name, stagingPath(folder, name)) ?? currentStamp(folder, name)),
  );
}

function remember({ written }: OutputFolder, outputs: Outputs = {}): void {
  for (const [name, stamp] of Object.entries(outputs)) written.add(stampOf(name)).add(stamp);
}
