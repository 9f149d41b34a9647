import { nameParts, type PartSeries } from "../../regions/series.js";
import { readJournal } from "../journal.js";
import { type Entry, type FrameResult, isEntry, isResult } from "./entries.js";

/** A finished run's entries, in the order of its inputs. */
export function* readEntries(folder: string): Generator<Entry & { order: number }> {
  for (const { line } of readJournal(folder)) {
    if (isEntry(line) && line.order !== undefined) yield { ...line, order: line.order };
  }
}

/** A finished run's frames in the order of its table, one at a time. Parts have their numbers in the series. */
export function* readResults(folder: string): Generator<FrameResult> {
  // A series is a video, or a folder's stills of one size. A subfolder's may come between them.
  const open = new Map<string, Map<string, PartSeries>>();
  for (const entry of readEntries(folder)) {
    if (!isResult(entry)) continue;
    const { file, frames = 1, width, height } = entry;
    const place = frames > 1 ? `${file}/` : file.slice(0, file.lastIndexOf("/") + 1);
    for (const other of open.keys()) if (!place.startsWith(other)) open.delete(other);
    const bySize = open.get(place) ?? new Map<string, PartSeries>();
    const { regions, series } = nameParts(entry.regions, bySize.get(`${width} ${height}`));
    open.set(place, bySize.set(`${width} ${height}`, series));
    yield { ...entry, regions };
  }
}
