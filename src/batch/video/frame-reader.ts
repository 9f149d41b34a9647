import type { Socket } from "node:net";
import { damaged } from "../../io/faults.js";
import type { Raster } from "../../io/raster.js";
import { inTurn } from "../workers/in-order.js";
import { startFfmpeg } from "./ffmpeg.js";
import type { Track } from "./track.js";

/** Up to this many frames are decoded and dropped sooner than FFmpeg starts anew. */
const MOST_SKIPPED = 100;
/** A pass that nobody reads is ended after this long, so a recording needs no closing. */
const IDLE_MILLISECONDS = 10_000;
/** Otherwise FFmpeg would paint over damage, or drop a frame and so give the later ones wrong numbers. */
const STRICT = ["-v", "error", "-xerror", "-threads", "1"];
/** Frames that wait in a thread or a buffer would be lost when it stops at damage. */
const AT_ONCE = ["-threads", "1", "-flush_packets", "1"];
/** FFmpeg's quick way to RGB is a level too dark. */
const EXACT_COLOURS = ["-sws_flags", "bilinear+accurate_rnd+full_chroma_int"];

/** Gives the function that reads a frame. Frames that are asked for in their order come from one pass of FFmpeg. */
export function frameReader(track: Track): (index: number) => Promise<Raster> {
  const { width, height, greyDepth, seconds, isSeekable } = track;
  const queue = inTurn();
  let pass: Pass | undefined;
  /** Without seeking, no pass gets beyond damage. */
  let reachable = Infinity;
  let idle: NodeJS.Timeout | undefined;
  const end = () => {
    pass?.end();
    pass = undefined;
  };

  async function read(index: number): Promise<Raster> {
    if (index >= reachable) throw damaged("it is damaged before this frame");
    clearTimeout(idle);
    if (pass && (index < pass.next || (isSeekable && index > pass.next + MOST_SKIPPED))) end();
    pass ??= new Pass(track, isSeekable ? index : 0);
    const bytes = new Uint8Array(width * height * (greyDepth ? 2 : 3));
    let isWhole = true;
    while (isWhole && pass.next <= index) isWhole = await pass.fill(bytes);
    if (!isWhole && !isSeekable) reachable = pass.next;
    if (!isWhole || index === seconds.length - 1) end();
    else idle = setTimeout(end, IDLE_MILLISECONDS).unref();
    if (!isWhole) throw damaged("this frame is damaged or cut off");
    return greyDepth
      ? { width, height, channels: 1, depth: greyDepth, samples: new Uint16Array(bytes.buffer) }
      : { width, height, channels: 3, depth: 8, samples: bytes };
  }
  return (index) => queue(() => read(index));
}

/** One run of FFmpeg. It waits whenever its pipe is full, so only a few frames are ever in memory. */
class Pass {
  /** The frame that comes next. */
  next: number;
  readonly #ffmpeg: ReturnType<typeof startFfmpeg>;
  readonly #pieces: AsyncIterator<Buffer>;
  #rest: Uint8Array = new Uint8Array();

  constructor({ input, width, height, greyDepth, seconds, syncOption }: Track, first: number) {
    this.next = first;
    const seek = first > 0 ? ["-ss", ((seconds[first - 1] + seconds[first]) / 2).toFixed(6)] : [];
    // Asked for 16 bits, FFmpeg would stretch numbers of fewer.
    const format = greyDepth ? `gray${greyDepth}le` : "rgb24";
    const pixels = ["-s", `${width}x${height}`, ...EXACT_COLOURS, "-pix_fmt", format, "-f", "rawvideo"];
    // Frames are numbered anew, since two with one time would count as an error.
    const everyFrame = ["-map", "0:V:0", syncOption, "passthrough", "-vf", "setpts=N/TB"];
    this.#ffmpeg = startFfmpeg([...STRICT, ...seek, ...input, ...everyFrame, ...pixels, ...AT_ONCE, "-"]);
    const { child } = this.#ffmpeg;
    this.#pieces = child.stdout[Symbol.asyncIterator]();
    // Only a read that is under way keeps the program alive.
    for (const handle of [child, child.stdin as Socket, child.stderr as Socket]) handle.unref();
  }

  /** Reads the next frame, and says whether there was one. */
  async fill(frame: Uint8Array): Promise<boolean> {
    const output = this.#ffmpeg.child.stdout as Socket;
    output.ref();
    for (let filled = 0; filled < frame.length; ) {
      if (this.#rest.length === 0) {
        const { value, done } = await this.#pieces.next();
        if (done) return false;
        this.#rest = value;
      }
      const count = Math.min(this.#rest.length, frame.length - filled);
      frame.set(this.#rest.subarray(0, count), filled);
      this.#rest = this.#rest.subarray(count);
      filled += count;
    }
    output.unref();
    this.next++;
    return true;
  }

  end(): void {
    this.#ffmpeg.child.kill("SIGKILL");
    this.#ffmpeg.child.stdout.destroy();
  }
}
