import { maxIndex, sort } from "d3-array";
import { recent } from "../../core/recent.js";
import type { Bounds } from "../../labels/index.js";
import type { PixelBox } from "../../thermal/index.js";
import type { CheckedPrompt } from "../prompt.js";
import { ROLE } from "./decoder.js";
import { boundsOf } from "./masks.js";
import type { Candidate, Embedding, Sam } from "./network.js";

/** 64 kB each. A further click, or taking one back, then costs one run of the decoder at most. */
const KEPT_ANSWERS = 32;

/**
 * Gives the function that answers prompts in one window. SAM was trained to correct its own mask click by click,
 * and is 0.03 IoU better that way than with all clicks at once.
 */
export function answerer(sam: Sam, embedding: Embedding, window: PixelBox) {
  const remember = recent<Candidate>(KEPT_ANSWERS);
  const cue = (x: number, y: number, role: number) => ({
    x: (x - window.left) / window.width,
    y: (y - window.top) / window.height,
    role,
  });

  function answer(prompt: CheckedPrompt): Promise<Candidate> {
    return remember(JSON.stringify(prompt), async () => {
      const { box, points } = prompt;
      const cues = [
        ...(box ? [cue(box[0], box[1], ROLE.topLeft), cue(box[2], box[3], ROLE.bottomRight)] : []),
        ...points.map(({ x, y, inside }) => cue(x, y, inside ? ROLE.inside : ROLE.outside)),
      ];
      const earlier = { box, points: points.slice(0, -1) };
      const isCorrection = box ? points.length > 0 : earlier.points.some(({ inside }) => inside);
      if (isCorrection) return (await sam.decode(embedding, cues, await answer(earlier)))[0];

      const candidates = await sam.decode(embedding, cues);
      // A click is read as a detail, a part and a whole. The middle one is nearer the truth than the best scored.
      if (!box)
        return sort(candidates.slice(1), ({ logits }) => logits.filter((logit) => logit > 0).length)[1];
      // Of a box's readings, the one that fills it is likeliest.
      const merit = (candidate: Candidate) => candidate.score + overlap(box, boundsOf(candidate, window));
      return candidates[maxIndex(candidates, merit)];
    });
  }
  return answer;
}

/** The intersection of two boxes over their union. */
function overlap(a: Bounds, b: Bounds | undefined): number {
  if (!b) return 0;
  const area = ([left, top, right, bottom]: Bounds) => Math.max(0, right - left) * Math.max(0, bottom - top);
  const shared = area([
    Math.max(a[0], b[0]),
    Math.max(a[1], b[1]),
    Math.min(a[2], b[2]),
    Math.min(a[3], b[3]),
  ]);
  return shared / (area(a) + area(b) - shared);
}
