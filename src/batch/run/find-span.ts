import { InputError } from "../../core/input-error.js";
import { displayRange, type Range } from "../../plot/overlay/color-scale.js";
import type { ReadOptions } from "../../thermal/index.js";
import { openInput } from "../file-source.js";
import type { InputFile } from "../inputs/input-names.js";

const FRAMES_SAMPLED = 32;

/** One colour scale for a whole run, from frames spread over it. Where there are degrees, only they count. */
export async function findSpan(inputs: readonly InputFile[], read?: ReadOptions): Promise<Range | undefined> {
  const ranges: Record<string, Range[]> = { celsius: [], relative: [] };
  const places = spread(inputs.length, FRAMES_SAMPLED);
  for (const place of places) {
    try {
      const recording = await openInput(inputs[place], read);
      for (const index of spread(recording.frames, Math.max(3, Math.floor(FRAMES_SAMPLED / places.length))))
        ranges[recording.unit].push(displayRange(await recording.frame(index)));
    } catch (error) {
      // The run will list the file as failed.
      if (!(error instanceof InputError)) throw error;
    }
  }
  const ends = (ranges.celsius.length > 0 ? ranges.celsius : ranges.relative).flat();
  return ends.length > 0 ? [Math.min(...ends), Math.max(...ends)] : undefined;
}

/** Up to `most` of the indexes below `length`, evenly from the first to the last. */
function spread(length: number, most: number): number[] {
  const count = Math.min(length, most);
  return Array.from({ length: count }, (_, step) =>
    Math.round((step * (length - 1)) / Math.max(count - 1, 1)),
  );
}
