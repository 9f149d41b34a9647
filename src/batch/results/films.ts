import { join } from "node:path";
import { type OutputFolder, stagingPath, writeInto } from "../files/output-folder.js";
import { readBytes, readPieces } from "../files/read-file.js";
import { writeFilm } from "../video/index.js";
import { readResults, seriesOf } from "./read-results.js";

interface Film {
  readonly overlays: string[];
  /** Of each frame of a video, by any clock. */
  readonly seconds: number[];
}

/** A video that was recorded at a rate outside these is played at the nearer of them. */
const FRAMES_PER_SECOND = { least: 5, most: 60 };

/** Joins the overlays into a film for each video, and one for each folder of stills. Gives their names. */
export async function writeFilms(folder: OutputFolder): Promise<string[]> {
  const films = new Map<string, Film>();
  for (const result of readResults(folder.path)) {
    const { name, frames = 1, regions, seconds = Date.parse(regions[0]?.time ?? "") / 1000 } = result;
    const file = `films/${frames > 1 ? name.slice(0, name.lastIndexOf("/")) : `${seriesOf(result)}stills`}.mp4`;
    const film = films.get(file) ?? { overlays: [], seconds: [] };
    films.set(file, film);
    film.overlays.push(join(folder.path, "overlays", `${name}.png`));
    if (frames > 1) film.seconds.push(seconds);
  }
  const draft = stagingPath(folder.path, "film");
  for (const [file, { overlays, seconds }] of films) {
    const rate = (seconds.length - 1) / (seconds[seconds.length - 1] - seconds[0]);
    const { least, most } = FRAMES_PER_SECOND;
    const framesPerSecond = Number.isFinite(rate) ? Math.min(Math.max(rate, least), most) : least;
    await writeFilm(draft, contentsOf(overlays), { framesPerSecond });
    writeInto(folder, file, readPieces(draft));
  }
  return [...films.keys()];
}

function* contentsOf(paths: readonly string[]): Generator<Uint8Array> {
  for (const path of paths) yield readBytes(path);
}
