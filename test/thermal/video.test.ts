import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { checkFfmpeg, isVideo, openVideo, writeFilm } from "../../src/batch/video/index.js";
import { encodePng } from "../../src/io/codecs/index.js";
import { temporaryFolder } from "../support/command.js";
import { grid } from "./build/bytes.js";
import { FRAMES, hasFfmpeg, levelOf, makeVideo } from "./build/video.js";

afterEach(() => vi.unstubAllEnvs());

const expectFrame = (frame, index) => expect(Math.abs(frame.values[0] - levelOf(index))).toBeLessThan(2.5);

test("without FFmpeg, the message says what to install or set", async () => {
  vi.stubEnv("THERMOLOGIT_FFMPEG", join(temporaryFolder(), "absent"));
  const path = join(temporaryFolder(), "a.mp4");
  writeFileSync(path, "\0\0\0\x18ftypmp42\0\0\0\0");
  for (const work of [checkFfmpeg, () => openVideo(path), () => writeFilm(path, [new Uint8Array(9)])])
    await expect(work()).rejects.toMatchObject({
      code: "no-ffmpeg",
      remedy: expect.stringContaining("Install"),
    });
});

describe.skipIf(!hasFfmpeg)("through FFmpeg", () => {
  test.each([
    ["a.mp4", "-c:v libx264 -crf 5 -g 12 -pix_fmt yuv420p"],
    ["a.mov", "-c:v mpeg4 -q:v 1 -bf 2"],
    ["a.avi", "-c:v mjpeg -q:v 1"],
    ["b.avi", "-c:v libx264 -crf 5 -g 12 -pix_fmt yuv420p"],
    ["a.mkv", "-c:v ffv1"],
    ["a.wmv", "-q:v 1"],
  ])("%s (%s) gives each frame and its time, in any order", async (name, words) => {
    const path = makeVideo(name, words);
    expect(isVideo(readFileSync(path).subarray(0, 16))).toBe(true);
    const video = await openVideo(path);
    expect(video).toMatchObject({ width: 32, height: 24, frames: FRAMES, unit: "relative", picture: true });
    for (const index of [0, 1, 2, 17, FRAMES - 1, 13, 3]) {
      const frame = await video.frame(index);
      expectFrame(frame, index);
      expect(frame.seconds).toBeCloseTo(index / 10, 3);
    }
  });

  test("frames in their order take one pass, after the one that lists them", async () => {
    const [path, folder] = [makeVideo("a.mp4", "-c:v mpeg4 -q:v 1"), temporaryFolder()];
    writeFileSync(join(folder, "counted"), `#!/bin/sh\necho >> "$0.log"\nexec ffmpeg "$@"\n`, {
      mode: 0o755,
    });
    vi.stubEnv("THERMOLOGIT_FFMPEG", join(folder, "counted"));
    const video = await openVideo(path);
    const frames = await Promise.all(Array.from({ length: FRAMES }, (_, index) => video.frame(index)));
    frames.forEach(expectFrame);
    expect(readFileSync(join(folder, "counted.log"), "utf8")).toBe("\n\n");
  });

  test("uneven steps and the time of recording are kept", async () => {
    const words =
      "-vf setpts=N*N -vsync passthrough -c:v mjpeg -q:v 1 -metadata creation_time=2024-05-06T07:08:09Z";
    const video = await openVideo(makeVideo("a.mov", words));
    const frame = await video.frame(7);
    expectFrame(frame, 7);
    expect(frame).toMatchObject({ seconds: 4.9, time: "2024-05-06T07:08:13.900+00:00" });
  });

  test("a video that was trimmed or turned without recoding is read as players show it", async () => {
    const whole = makeVideo("a.mp4", "-c:v libx264 -crf 5 -g 12 -pix_fmt yuv420p");
    const path = join(temporaryFolder(), "trimmed.mp4");
    spawnSync("ffmpeg", ["-ss", "0.5", "-i", whole, "-c", "copy", path]);
    // The track's matrix follows the movie's, and becomes a quarter turn.
    const bytes = readFileSync(path);
    Buffer.from("0000000000010000" + "00000000ffff0000" + "00000000", "hex").copy(
      bytes,
      bytes.indexOf("tkhd") + 44,
    );
    writeFileSync(path, bytes);
    const video = await openVideo(path);
    expect(video).toMatchObject({ width: 24, height: 32, frames: FRAMES - 5 });
    for (const index of [0, 20, 9]) expectFrame(await video.frame(index), index + 5);
  });

  test.each([12, 16])("%i-bit grey holds numbers, which a scale makes degrees", async (depth) => {
    const path = makeVideo("a.mkv", `-c:v ffv1 -pix_fmt gray${depth}le`);
    const video = await openVideo(path, { scale: 25.5 / (2 ** depth - 1) });
    expect((await video.frame(4)).values[0]).toBeCloseTo(levelOf(4) / 10, 1);
  });

  test("damage costs only the frames at it, and a video without its index is an error", async () => {
    const path = makeVideo("a.mov", "-c:v png");
    const bytes = readFileSync(path);
    let at = 0;
    for (let frame = 0; frame <= 10; frame++) at = bytes.indexOf("IHDR", at + 1);
    writeFileSync(path, bytes.fill(0xff, at, at + 40));
    const video = await openVideo(path);
    for (const index of [8, 9]) expectFrame(await video.frame(index), index);
    await expect(video.frame(10)).rejects.toMatchObject({ code: "damaged-file", at: { frame: 10 } });
    expectFrame(await video.frame(12), 12);
    writeFileSync(path, bytes.subarray(0, 500));
    await expect(openVideo(path)).rejects.toThrow(/a video, but it is cut short/);
  });

  test("a film has every picture, whatever its size", async () => {
    const picture = (width, index) =>
      encodePng({
        width,
        height: 21,
        channels: 1,
        samples: Uint8Array.from(grid(width, 21, () => levelOf(index))),
      });
    const path = join(temporaryFolder(), "film.part");
    await writeFilm(path, [picture(37, 0), picture(37, 10), picture(50, 20)], { framesPerSecond: 4 });
    const film = await openVideo(path);
    expect(film).toMatchObject({ width: 38, height: 22, frames: 3 });
    expectFrame(await film.frame(2), 20);
    expect((await film.frame(2)).seconds).toBe(0.5);
    await expect(writeFilm(join(path, "below-a-file.mp4"), [picture(37, 0)])).rejects.toMatchObject({
      code: "ffmpeg-failed",
    });
  });
});
