import { resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { InputError } from "../../core/input-error.js";
import { startFfmpeg } from "./ffmpeg.js";

export interface FilmOptions {
  /** Default 5, which suits a series of stills. */
  readonly framesPerSecond?: number;
  readonly signal?: AbortSignal;
}

/** H.264 takes only even sizes. FFmpeg brings later pictures to the size of the first. */
const EVEN_SIZE = "pad=ceil(iw/2)*2:ceil(ih/2)*2";

/** Writes PNG pictures to `path` as an MP4, one at a time. The caller sees to it that nothing is lost there. */
export async function writeFilm(
  path: string,
  pictures: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
  { framesPerSecond = 5, signal }: FilmOptions = {},
): Promise<void> {
  const { child, ended } = startFfmpeg([
    ...[
      "-v",
      "error",
      "-f",
      "image2pipe",
      "-c:v",
      "png",
      "-framerate",
      String(framesPerSecond),
      "-i",
      "pipe:0",
    ],
    // Few players take any other sampling of colour.
    ...["-vf", EVEN_SIZE, "-pix_fmt", "yuv420p"],
    ...["-movflags", "+faststart", "-f", "mp4", "-y", `file:${resolve(path)}`],
  ]);
  const fault = await pipeline(pictures, child.stdin, { signal }).catch(
    (error: NodeJS.ErrnoException) => error,
  );
  // A broken pipe only shows that FFmpeg has stopped. Its log says why.
  const isOurs = fault && !["EPIPE", "EOF", "ERR_STREAM_PREMATURE_CLOSE"].includes(fault.code ?? "");
  if (isOurs) child.kill("SIGKILL");
  const { succeeded, log } = await ended;
  if (isOurs) throw fault;
  if (succeeded) return;
  throw new InputError("ffmpeg-failed", {
    problem: `FFmpeg could not write the film (${log.trim().split("\n")[0]})`,
    remedy: "Check that the disk has room, and that this FFmpeg can read PNG and write MP4.",
  });
}
