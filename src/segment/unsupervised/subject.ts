import { countPixels } from "../../labels/index.js";
import { extremesOf } from "../../regions/index.js";
import { type Canvas, type Plane, valuesOf } from "../image/canvas.js";
import { constant, dilate, erode, smooth } from "../image/filters.js";
import { findBackground } from "./background.js";
import { blobsAbove, type Found } from "./blobs.js";
import { type Noise, noiseLimit } from "./noise.js";

/** The two levels of the hysteresis, in the background's standard deviations and as a share of the contrast. */
const FLOOR = { deviations: 3.5, share: 0.08 };
const CORE = { deviations: 12, share: 0.3 };
/** What a polynomial may leave of a smooth background, as a share of its range. */
const TREND_MISFIT = 0.06;
/** One pass of `smooth` averages about this many pixels. */
const SMOOTHED_PIXELS = 13;
/** An edge is blurred over about this share of the frame. */
const EDGE_SHARE = 1 / 160;
/** A speck is at most this share of the largest part, and of the frame. */
const SPECK = { ofLargest: 0.005, ofFrame: 0.0003 };

/**
 * Hysteresis above the background: Otsu's threshold finds the subject's core, and the region is all that
 * joins the core and is clearly warmer than the background. That takes in ears and fingers, which Otsu's loses.
 */
export function findSubject(canvas: Canvas, level: Plane, noise: Noise): Found | undefined {
  const background = findBackground(canvas, level);
  const { rise, unevenness } = background;
  const smoothed = smooth(canvas, rise, 1);
  const least = Math.max(noiseLimit(noise, SMOOTHED_PIXELS), TREND_MISFIT * background.drift);
  // Where Otsu's threshold has only cut the noise in two, the subject is too small to move it.
  const isTiny = background.threshold < Math.max(least / 2, 2 * noise.sd);
  const contrast = isTiny ? extremesOf(valuesOf(canvas, rise))[1] : background.contrast;
  const threshold = isTiny ? contrast / 2 : background.threshold;
  const levelOf = ({ deviations, share }: typeof FLOOR) =>
    Math.min(threshold, Math.max(deviations * unevenness, share * contrast));
  const floor = Math.max(levelOf(FLOOR), least / 2);
  const core = Math.max(levelOf(CORE), least, isTiny ? noiseLimit(noise) : 0);
  const blobs = blobsAbove(canvas, isTiny ? rise : smoothed, floor).filter(({ peak }) => peak > core);
  if (blobs.length === 0) return undefined;

  const step = Math.ceil(EDGE_SHARE * Math.max(canvas.width, canvas.height));
  const highest = valuesOf(canvas, dilate(canvas, rise, 1, step));
  const lowest = valuesOf(canvas, erode(canvas, rise, 1, step));
  const rises = valuesOf(canvas, rise);
  const shares = constant(canvas, 0);
  const share = valuesOf(canvas, shares);
  for (const { y, start, end } of blobs.flatMap(({ runs }) => runs)) {
    for (let at = y * canvas.width + start; at < y * canvas.width + end; at++) {
      // The outline runs halfway up the local step. Away from the background there is no outline to place.
      share[at] =
        lowest[at] > floor ? 1 : rises[at] / Math.max(2 * floor, Math.min(highest[at], 2 * threshold));
    }
  }
  const largest = blobs.reduce((most, { runs }) => Math.max(most, countPixels(runs)), 0);
  const speckPixels = Math.min(SPECK.ofLargest * largest, SPECK.ofFrame * canvas.pixels);
  return { shares, signalToClutter: contrast / unevenness, speckPixels };
}
