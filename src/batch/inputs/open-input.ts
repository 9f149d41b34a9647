import { statSync } from "node:fs";
import type { ByteSource } from "../../io/byte-source.js";
import { type OpenOptions, openThermal } from "../../thermal/open.js";
import type { Recording } from "../../thermal/recording.js";
import { atFile } from "../files/file-errors.js";
import { readRange } from "../files/read-file.js";
import { isVideo, openVideo } from "../video/index.js";
import type { InputFile } from "./input-names.js";

const OPEN_VIDEOS = 2;

/** Opens the file anew for each read, which costs microseconds and leaves nothing to close. */
function fileSource(path: string): ByteSource {
  return {
    size: atFile(path, () => statSync(path).size),
    read: async (offset, length) => atFile(path, () => readRange(path, offset, length)),
  };
}

/** Opens a thermal file on disk. Messages call it by its path, unless it is given a `name`. */
export async function openThermalFile(path: string, options: OpenOptions = {}): Promise<Recording> {
  const source = fileSource(path);
  const named = { ...options, name: options.name ?? path };
  return isVideo(await source.read(0, 16)) ? openVideo(path, named) : openThermal(source, named);
}

/** Opens an input with the options given for all, and its own settings from a field log. */
export function openInput({ path, read }: InputFile, options?: OpenOptions): Promise<Recording> {
  return openThermalFile(path, { ...options, ...read });
}

/** Gives a function that opens files. Opening a video means finding all its frames, so the latest ones stay open. */
export function recordingOpener(options?: OpenOptions): (input: InputFile) => Promise<Recording> {
  let videos: { path: string; recording: Recording }[] = [];
  return async (input) => {
    const { path } = input;
    const kept = videos.find((video) => video.path === path);
    const recording = kept?.recording ?? (await openInput(input, options));
    if (!kept && recording.frames > 1) videos = [{ path, recording }, ...videos].slice(0, OPEN_VIDEOS);
    return recording;
  };
}
