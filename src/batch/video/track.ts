import { createInterface } from "node:readline";
import { checkFrameCount, checkGrid, damaged } from "../../io/faults.js";
import { startFfmpeg } from "./ffmpeg.js";

/** The pictures of a video, as its container lists them. */
export interface Track {
  /** FFmpeg's words for reading it. */
  readonly input: readonly string[];
  /** As players show it. */
  readonly width: number;
  readonly height: number;
  /** The bits of a grey that has over 8, and so holds a sensor's numbers. */
  readonly greyDepth?: number;
  /** When each frame is shown, by the file's clock. */
  readonly seconds: readonly number[];
  /** False if those times are only the order of decoding, so that a seek might land on another frame. */
  readonly isSeekable: boolean;
  /** When the recording began, in Unix milliseconds. */
  readonly start?: number;
  /** The option that makes FFmpeg neither repeat nor drop frames, which was renamed in version 5.1. */
  readonly syncOption: string;
}

/** The flag of a packet that an edit has cut out. */
const DISCARDED = 4;
/** FFmpeg prints −2⁶³ for a time that the file lacks. */
const NO_TIME = -(2 ** 62);

/** Lists a video's packets, and decodes none. */
export async function readTrack(input: readonly string[]): Promise<Track> {
  const { child, ended } = startFfmpeg([...input, "-map", "0:V:0", "-c", "copy", "-f", "framecrc", "-"]);
  let header = "";
  const packets: { decoded: number; shown: number }[] = [];
  for await (const line of createInterface({ input: child.stdout })) {
    const [, decoded, shown] = line.split(",", 3).map(Number);
    if (line.startsWith("#")) header += `${line}\n`;
    else if (!(Number(/F=(\w+)/.exec(line)?.[1]) & DISCARDED)) packets.push({ decoded, shown });
  }
  const { log } = await ended;
  if (packets.length === 0) throw damaged("it is cut short, or holds no pictures");
  checkFrameCount(packets.length);

  const numbersIn = (text: string, pattern: RegExp) => pattern.exec(text)?.slice(1).map(Number) ?? [];
  const [ticks, perSecond] = numbersIn(header, /#tb 0: (\d+)\/(\d+)/);
  const size = numbersIn(header, /#dimensions 0: (\d+)x(\d+)/);
  const [turn = 0] = numbersIn(log, /rotation of (-?[\d.]+) degrees/);
  const [width, height] = Math.abs(turn) % 180 === 90 ? size.reverse() : size;
  checkGrid(width, height);
  const isSeekable = packets.every(({ shown }) => shown > NO_TIME);
  const times = packets.map(({ decoded, shown }) => ((isSeekable ? shown : decoded) * ticks) / perSecond);
  const start = Date.parse(/creation_time *: (\S+Z)/.exec(log)?.[1] ?? "");
  return {
    ...{ input, width, height, isSeekable },
    greyDepth: numbersIn(log, /Video: .*, gray(1[0246])/)[0],
    seconds: times.sort((a, b) => a - b),
    start: start > 0 ? start : undefined,
    syncOption: numbersIn(log, /libavutil +(\d+)/)[0] < 58 ? "-vsync" : "-fps_mode",
  };
}
