import { resolve } from "node:path";
import { locateFault, unsupported } from "../../io/faults.js";
import { hasMagic } from "../../io/fields.js";
import { type OpenOptions, toRecording } from "../../thermal/open.js";
import { rasterContents } from "../../thermal/raster-contents.js";
import { checkReadOptions } from "../../thermal/read-options.js";
import type { Recording } from "../../thermal/recording.js";
import { readHead } from "../files/read-file.js";
import { frameReader } from "./frame-reader.js";
import { readTrack } from "./track.js";

export const VIDEO_EXTENSIONS: readonly string[] = [".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".wmv"];

/** How each container starts, and FFmpeg's name for it. Left to guess, FFmpeg would follow playlists too. */
const CONTAINERS: readonly (readonly [magic: string, at: number, name: string])[] = [
  ["ftyp", 4, "mov"],
  ["moov", 4, "mov"],
  ["mdat", 4, "mov"],
  ["\0\0\0\x08wide", 0, "mov"],
  ["AVI LIST", 8, "avi"],
  ["\x1a\x45\xdf\xa3", 0, "matroska"],
  ["\x30\x26\xb2\x75", 0, "asf"],
];
/** These are photos in the container of MP4. */
const STILL_BRANDS = ["ftyphei", "ftypmif", "ftypavif"];
const FORMAT = { name: "video", description: "a video" };

function containerOf(head: Uint8Array): string | undefined {
  if (STILL_BRANDS.some((brand) => hasMagic(head, brand, 4))) return undefined;
  return CONTAINERS.find(([magic, at]) => hasMagic(head, magic, at))?.[2];
}

/** Whether a file that starts with these 16 bytes is an ordinary video. */
export function isVideo(head: Uint8Array): boolean {
  return containerOf(head) !== undefined;
}

/** Opens an MP4, MOV, AVI, Matroska or WMV video through FFmpeg. Its frames are read as pictures are. */
export async function openVideo(path: string, options: OpenOptions = {}): Promise<Recording> {
  checkReadOptions(options);
  const { name = path } = options;
  try {
    // Optris stores sensor data in an AVI as if they were colours.
    if (/\.ravi$/i.test(path))
      throw unsupported(
        "a RAVI video holds sensor data that cannot be read",
        "Export it from PIX Connect as CSV.",
      );
    const track = await readTrack([
      "-f",
      containerOf(readHead(path)) ?? "mov",
      "-i",
      `file:${resolve(path)}`,
    ]);
    const { width, height, seconds, start } = track;
    const raster = frameReader(track);
    const source = { width, height, frames: seconds.length, first: await raster(0), raster };
    const contents = rasterContents(source, options);
    const timesOf = (index: number) => {
      const elapsed = Math.round(1e6 * (seconds[index] - seconds[0])) / 1e6;
      const time = start && new Date(start + Math.round(1000 * elapsed)).toISOString().replace("Z", "+00:00");
      return { seconds: elapsed, ...(time && { time }) };
    };
    const read = async (index: number) => ({ ...(await contents.read(index, {})), ...timesOf(index) });
    return toRecording(
      FORMAT,
      { ...contents, read, time: timesOf(0).time, sequential: true },
      { ...options, name },
    );
  } catch (error) {
    throw locateFault(error, FORMAT.description, { file: name });
  }
}
