import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { temporaryFolder } from "../../support/command.js";

export const hasFfmpeg = spawnSync("ffmpeg", ["-version"]).status === 0;

export const FRAMES = 30;
export const levelOf = (index) => 30 + 6 * index;

/** A video of 32 × 24 pixels at 10 frames a second, in which each frame is one grey. Returns its path. */
export function makeVideo(name, words, folder = temporaryFolder()) {
  const input = Buffer.concat(
    Array.from({ length: FRAMES }, (_, index) => Buffer.alloc(32 * 24, levelOf(index))),
  );
  const source = "-v error -f rawvideo -pix_fmt gray -s 32x24 -r 10 -i -";
  const { status, stderr } = spawnSync("ffmpeg", [...`${source} ${words}`.split(" "), join(folder, name)], {
    input,
  });
  if (status !== 0) throw new Error(String(stderr));
  return join(folder, name);
}
