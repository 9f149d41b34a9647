import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { InputError } from "../../core/input-error.js";

export interface Ffmpeg {
  readonly child: ChildProcessWithoutNullStreams;
  /** What it printed, once it has ended. Rejects only if it could not be started. */
  readonly ended: Promise<{ readonly succeeded: boolean; readonly log: string }>;
}

/** A damaged video can make FFmpeg complain without end. */
const LONGEST_LOG = 2 ** 16;

/** Starts the FFmpeg that `THERMOLOGIT_FFMPEG` names, or else the one on `PATH`. */
export function startFfmpeg(words: readonly string[]): Ffmpeg {
  const setting = process.env.THERMOLOGIT_FFMPEG;
  const child = spawn(setting || "ffmpeg", ["-nostdin", "-nostats", ...words], { windowsHide: true });
  let log = "";
  child.stderr.setEncoding("utf8").on("data", (text) => {
    if (log.length < LONGEST_LOG) log += text;
  });
  const ended: Ffmpeg["ended"] = new Promise((resolve, reject) => {
    child.on("close", (code) => resolve({ succeeded: code === 0, log }));
    child.on("error", (cause) => {
      const problem = `video needs FFmpeg, and ${setting ? `"${setting}" cannot be started` : "there is none on the PATH"}`;
      const remedy = "Install FFmpeg, or set THERMOLOGIT_FFMPEG to the path of its program.";
      reject(new InputError("no-ffmpeg", { problem, remedy, cause }));
    });
  });
  // The caller looks at it after the output has ended.
  ended.catch(() => {});
  return { child, ended };
}

/** For a run that needs FFmpeg only at its end, so that it fails at its start. */
export async function checkFfmpeg(): Promise<void> {
  const { child, ended } = startFfmpeg(["-version"]);
  child.stdout.resume();
  await ended;
}
