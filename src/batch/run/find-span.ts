import { evenlySpaced } from "../../core/evenly-spaced.js";
import { InputError } from "../../core/input-error.js";
import { displayRange, type Range } from "../../plot/overlay/color-scale.js";
import type { ReadOptions } from "../../thermal/index.js";
import type { InputFile } from "../inputs/input-names.js";
import { openInput } from "../inputs/open-input.js";

const FRAMES_SAMPLED = 32;

/** One colour scale for a whole run, from frames spread over it. Where there are degrees, only they count. */
export async function findSpan(inputs: readonly InputFile[], read?: ReadOptions): Promise<Range | undefined> {
  const ranges: Record<string, Range[]> = { celsius: [], relative: [] };
  const sample = evenlySpaced(inputs, FRAMES_SAMPLED);
  const framesEach = Math.max(3, Math.floor(FRAMES_SAMPLED / sample.length));
  for (const input of sample) {
    try {
      const recording = await openInput(input, read);
      for (const index of new Set([
        0,
        ...evenlySpaced([...Array(recording.frames).keys()], framesEach),
        recording.frames - 1,
      ]))
        ranges[recording.unit].push(displayRange(await recording.frame(index)));
    } catch (error) {
      // The run will list the file as failed.
      if (!(error instanceof InputError)) throw error;
    }
  }
  const ends = (ranges.celsius.length > 0 ? ranges.celsius : ranges.relative).flat();
  return ends.length > 0 ? [Math.min(...ends), Math.max(...ends)] : undefined;
}
