import { closeSync, openSync, readSync, statSync } from "node:fs";
import type { ByteSource } from "../io/byte-source.js";
import { type OpenOptions, openThermal } from "../thermal/open.js";
import type { Recording } from "../thermal/recording.js";
import { atFile } from "./file-errors.js";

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
  return openThermal(fileSource(path), { ...options, name: options.name ?? path });
}

/** Gives a function that opens files. Opening a video means finding all its frames, so the latest ones stay open. */
export function recordingOpener(options?: OpenOptions): (path: string) => Promise<Recording> {
  let videos: { path: string; recording: Recording }[] = [];
  return async (path) => {
    const kept = videos.find((video) => video.path === path);
    const recording = kept?.recording ?? (await openThermalFile(path, options));
    if (!kept && recording.frames > 1) videos = [{ path, recording }, ...videos].slice(0, OPEN_VIDEOS);
    return recording;
  };
}

function readRange(path: string, offset: number, length: number): Uint8Array {
  const descriptor = openSync(path, "r");
  try {
    const bytes = new Uint8Array(Buffer.allocUnsafeSlow(length).buffer);
    let filled = 0;
    for (let count = -1; count !== 0 && filled < length; filled += count) {
      count = readSync(descriptor, bytes, filled, length - filled, offset + filled);
    }
    return bytes.subarray(0, filled);
  } finally {
    closeSync(descriptor);
  }
}
