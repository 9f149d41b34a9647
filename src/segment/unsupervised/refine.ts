import { fit } from "../../logistic/fit.js";
import { sigmoid } from "../../logistic/textbook/sigmoid.js";
import { fillHoles, removeSmallParts } from "../../regions/components.js";
import type { Frame } from "../../thermal/frame.js";
import type { Segmentation } from "../segmentation.js";
import { type Cells, valuesUpTo } from "./cells.js";
import type { Prospect } from "./prospect.js";

/** A pixel is sure if its neighbourhood's share is this far from ½. */
const SURE = 0.2;
/** Farther from ½ than this, a pixel's own share settles it without a look at its neighbours. */
const CERTAIN = 0.45;
const SAMPLES_A_CLASS = 300;
const FEWEST_SAMPLES = 12;
const L2 = 1e-3;

/** The log-odds of the region are own·(pixel's share) + around·(mean share of its 3 × 3 block) + intercept. */
interface Rule {
  readonly own: number;
  readonly around: number;
  readonly intercept: number;
}

/** For a region too small to learn from: the threshold at a share of ½, made soft. */
const THRESHOLD_RULE: Rule = { own: 12, around: 0, intercept: -6 };

/** The pixels near the region, with their two features, each held between 0 and 1. */
interface Candidates {
  readonly pixels: Int32Array;
  readonly own: Float32Array;
  readonly around: Float32Array;
}

/** Learns from the pixels that the threshold is sure of, and lets logistic regression decide every pixel. */
export function refine(
  frame: Frame,
  cells: Cells,
  prospect: Prospect,
  withProbabilities: boolean,
): Segmentation {
  const candidates = describePixels(frame, cells, prospect);
  const inside = withProbabilities ? new Float32Array(frame.values.length) : undefined;
  const { decided, certainty } = applyRule(learnRule(candidates), candidates, frame, inside);
  const mask = fillHoles(removeSmallParts(decided, 1, prospect.speckPixels), 1, prospect.speckPixels);
  const confidence = prospect.clarity * certainty;
  if (!inside) return { mask, confidence };
  const cleaned = inside.map((value, at) =>
    mask.indexes[at] === decided.indexes[at] ? value : mask.indexes[at],
  );
  return { mask, confidence, probabilities: [cleaned.map((value) => 1 - value), cleaned] };
}

/** `certainty` is the expected area over itself plus the expected number of wrong pixels. */
function applyRule(
  rule: Rule,
  { pixels, own, around }: Candidates,
  { width, height }: Frame,
  inside?: Float32Array,
) {
  const indexes = new Uint8Array(width * height);
  // Most pixels are settled at a share of 0 or 1, and need no sigmoid of their own.
  const [outer, inner] = [0, 1].map((share) => sigmoid(share * (rule.own + rule.around) + rule.intercept));
  let area = 0;
  let doubt = 0;
  for (let i = 0; i < pixels.length; i++) {
    const shares = own[i] + around[i];
    let probability = shares === 0 ? outer : inner;
    if (shares > 0 && shares < 2)
      probability = sigmoid(rule.own * own[i] + rule.around * around[i] + rule.intercept);
    if (probability > 0.5) indexes[pixels[i]] = 1;
    if (inside) inside[pixels[i]] = probability;
    area += probability;
    doubt += probability > 0.5 ? 1 - probability : probability;
  }
  return { decided: { width, height, indexes }, certainty: area / (area + doubt) || 0 };
}

function describePixels(frame: Frame, { side, sign, means }: Cells, { base, height }: Prospect): Candidates {
  const most = side * side * (height.length - valuesUpTo(height, 0).length);
  const [pixels, own, around] = [new Int32Array(most), new Float32Array(most), new Float32Array(most)];
  const { width, values } = frame;
  let count = 0;
  for (let cell = 0; cell < height.length; cell++) {
    if (height[cell] === 0) continue;
    const top = side * Math.floor(cell / means.width);
    const left = side * (cell % means.width);
    const scale = sign / height[cell];
    const offset = base[cell] / height[cell];
    for (let y = top; y < top + side && y < frame.height; y++) {
      for (let x = left; x < left + side && x < width; x++) {
        const share = scale * values[y * width + x] - offset;
        const settled = Math.abs(share - 0.5) > CERTAIN;
        const blockShare = settled ? share : scale * blockMean(frame, x, y) - offset;
        if (Number.isNaN(blockShare)) continue;
        pixels[count] = y * width + x;
        if (settled) own[count] = around[count] = share > 0.5 ? 1 : 0;
        else {
          own[count] = clampShare(Number.isNaN(share) ? blockShare : share);
          around[count] = clampShare(blockShare);
        }
        count++;
      }
    }
  }
  return { pixels: pixels.subarray(0, count), own, around };
}

function clampShare(share: number): number {
  return Math.max(0, Math.min(share, 1));
}

function blockMean({ width, height, values }: Frame, x: number, y: number): number {
  let sum = 0;
  let count = 0;
  for (let row = Math.max(y - 1, 0); row <= y + 1 && row < height; row++) {
    for (let column = Math.max(x - 1, 0); column <= x + 1 && column < width; column++) {
      const value = values[row * width + column];
      if (!Number.isFinite(value)) continue;
      sum += value;
      count++;
    }
  }
  return sum / count;
}

/** Both classes are sampled alike, from the sure pixels that are nearest to doubt: those along the outline. */
function learnRule({ pixels, own, around }: Candidates): Rule {
  const sure: [number[], number[]] = [[], []];
  for (let i = 0; i < pixels.length; i++) {
    const lean = around[i] - 0.5;
    if (Math.abs(lean) > SURE && Math.abs(own[i] - 0.5) < CERTAIN) sure[lean > 0 ? 1 : 0].push(i);
  }
  const count = Math.min(SAMPLES_A_CLASS, sure[0].length, sure[1].length);
  if (count < FEWEST_SAMPLES) return THRESHOLD_RULE;
  const sample = sure.flatMap((all) =>
    Array.from({ length: count }, (_, i) => all[Math.floor((i * all.length) / count)]),
  );
  const X = sample.map((i) => [own[i], around[i]]);
  const y = sample.map((_, row) => (row < count ? 0 : 1));
  const { coefficients, intercepts } = fit(X, y, { l2: L2 });
  return { own: coefficients[0][0], around: coefficients[0][1], intercept: intercepts[0] };
}
