import { join } from "node:path";
import type { Region } from "../../regions/index.js";
import { nameParts, type PartSeries } from "../../regions/series.js";
import { readJournal } from "../files/journal.js";
import { readLines } from "../files/read-file.js";
import { type Entry, type FrameResult, isEntry, isResult } from "./entries.js";
import { MAP_REGIONS } from "./result-layout.js";

const REGIONS_A_PIECE = 500;

/** A finished run's entries, in the order of its inputs. */
export function* readEntries(folder: string): Generator<Entry & { order: number }> {
  for (const { line } of readJournal(folder)) {
    if (isEntry(line) && line.order !== undefined) yield { ...line, order: line.order };
  }
}

/** A finished run's frames in the order of its table, one at a time. Parts have their numbers in the series. */
export function* readResults(folder: string): Generator<FrameResult> {
  for (const result of numberedResults(folder))
    yield { ...result, regions: [...regionPieces(folder, result)].flat() };
}

/** Like `readResults`, but a map comes several times over, with some of its regions each time. */
export function* readResultPieces(folder: string): Generator<FrameResult> {
  for (const result of numberedResults(folder))
    for (const regions of regionPieces(folder, result)) yield { ...result, regions };
}

function* numberedResults(folder: string): Generator<FrameResult> {
  const withFinalNumbers = partNamer();
  for (const entry of readEntries(folder)) if (isResult(entry)) yield withFinalNumbers(entry);
}

/** The regions of an entry, in pieces if it is a map's. */
export function* regionPieces(
  folder: string,
  { isMap, name, regions }: FrameResult,
): Generator<readonly Region[]> {
  if (!isMap) yield regions;
  else for (const line of readLines(join(folder, mapRegionsFile(name)))) yield JSON.parse(line.toString());
}

export function mapRegionsFile(name: string): string {
  return `${MAP_REGIONS}/${name}.jsonl`;
}

/** The contents of that file. */
export function* formatMapRegions(regions: readonly Region[]): Generator<string> {
  for (let start = 0; start < regions.length; start += REGIONS_A_PIECE)
    yield `${JSON.stringify(regions.slice(start, start + REGIONS_A_PIECE))}\n`;
}

/** A series is a video, or the stills of one folder. Its name ends in `/`, or is empty for the top folder. */
export function seriesOf({ file, frames = 1 }: Pick<Entry, "file" | "frames">): string {
  return frames > 1 ? `${file}/` : file.slice(0, file.lastIndexOf("/") + 1);
}

/** Gives the function that takes a run's frames in order, and numbers their parts through each series of one size. */
export function partNamer(): (result: FrameResult) => FrameResult {
  // A subfolder's frames may come between those of its parent.
  const open = new Map<string, Map<string, PartSeries>>();
  return (result) => {
    if (result.isMap) return result;
    const place = seriesOf(result);
    for (const other of open.keys()) if (!place.startsWith(other)) open.delete(other);
    const bySize = open.get(place) ?? new Map<string, PartSeries>();
    const size = `${result.width} ${result.height}`;
    const { regions, series } = nameParts(result.regions, bySize.get(size));
    open.set(place, bySize.set(size, series));
    return { ...result, regions };
  };
}
