import type { Size } from "../../labels/grid.js";

/** Row-major values on a coarse grid. */
export interface Raster extends Size {
  readonly values: Float32Array;
}

/** A frame in square cells. Its values are multiplied by `sign`, so that what is sought is always high. */
export interface Cells {
  /** In pixels. */
  readonly side: number;
  readonly sign: 1 | -1;
  readonly means: Raster;
  readonly peaks: Raster;
}

/** A cell without a temperature takes the values of the one before it, so later steps meet no NaN. */
export function toCells(frame: Raster, side: number, sign: 1 | -1): Cells {
  const [width, height] = [Math.ceil(frame.width / side), Math.ceil(frame.height / side)];
  const [means, peaks] = [new Float32Array(width * height), new Float32Array(width * height)];
  const { values } = frame;
  let mean = sign * (values.find(Number.isFinite) ?? 0);
  for (let top = 0, cell = 0; top < frame.height; top += side) {
    const bottom = Math.min(top + side, frame.height);
    for (let left = 0; left < frame.width; left += side, cell++) {
      const across = Math.min(side, frame.width - left);
      let sum = 0;
      let count = 0;
      let peak = -Infinity;
      for (let start = top * frame.width + left; start < bottom * frame.width; start += frame.width) {
        for (let at = start; at < start + across; at++) {
          const value = sign * values[at];
          if (!Number.isFinite(value)) continue;
          sum += value;
          count++;
          if (value > peak) peak = value;
        }
      }
      if (count > 0) mean = sum / count;
      means[cell] = mean;
      peaks[cell] = count > 0 ? peak : mean;
    }
  }
  return { side, sign, means: { width, height, values: means }, peaks: { width, height, values: peaks } };
}

export function mapRaster(raster: Raster, change: (value: number, at: number) => number): Raster {
  const values = new Float32Array(raster.values.length);
  for (let at = 0; at < values.length; at++) values[at] = change(raster.values[at], at);
  return { ...raster, values };
}

export function subtract(raster: Raster, other: Raster): Raster {
  const values = new Float32Array(raster.values.length);
  for (let i = 0; i < values.length; i++) values[i] = raster.values[i] - other.values[i];
  return { ...raster, values };
}

/** The highest (`sign` 1) or lowest (−1) value within `radius` cells along both axes. */
export function localExtreme({ width, height, values }: Raster, radius: number, sign: 1 | -1 = 1): Raster {
  const result = values.slice();
  // A window that reaches r, joined with those up to r + 1 away on both sides, has no gap.
  for (let reach = 0, step = 1; reach < radius; reach += step, step = Math.min(reach + 1, radius - reach)) {
    const take = (source: Float32Array, from: number, to: number, offset: number) => {
      for (let at = from; at < to; at++) {
        if (sign * source[at + offset] > sign * result[at]) result[at] = source[at + offset];
      }
    };
    const rows = result.slice();
    for (let start = 0; start < rows.length; start += width) {
      take(rows, start, start + width - step, step);
      take(rows, start + step, start + width, -step);
    }
    const columns = result.slice();
    take(columns, 0, columns.length - step * width, step * width);
    take(columns, step * width, columns.length, -step * width);
  }
  return { width, height, values: result };
}

/** The values up to `limit`. */
export function valuesUpTo(values: Float32Array, limit: number): Float32Array {
  const kept = new Float32Array(values.length);
  let count = 0;
  for (let i = 0; i < values.length; i++) if (values[i] <= limit) kept[count++] = values[i];
  return kept.subarray(0, count);
}
