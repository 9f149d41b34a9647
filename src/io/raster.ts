/** A decoded picture. */
export interface Raster {
  readonly width: number;
  readonly height: number;
  /** 1: grey, or a palette index. 2: grey and alpha. 3: RGB. 4: RGB and alpha. */
  readonly channels: number;
  /** Bits a sample, as stored: 1, 2, 4, 8 or 16. */
  readonly depth: number;
  /** Row-major and interleaved, one element a sample at any depth. */
  readonly samples: Uint8Array | Uint16Array;
  /** Red, green, blue and alpha bytes for each index. */
  readonly palette?: Uint8Array;
  /** The samples of the one colour that stands for a transparent pixel. */
  readonly transparentColour?: readonly number[];
}

/** Samples of fewer than 8 bits, packed from the high end of each byte, as one byte each. */
export function unpackBits(packed: Uint8Array, width: number, height: number, depth: number): Uint8Array {
  const rowBytes = packed.length / height;
  const samples = new Uint8Array(width * height);
  const mask = 2 ** depth - 1;
  for (let y = 0; y < height; y++) {
    for (let x = 0, bit = 0; x < width; x++, bit += depth) {
      samples[y * width + x] = (packed[y * rowBytes + (bit >> 3)] >> (8 - depth - (bit & 7))) & mask;
    }
  }
  return samples;
}

/** Red, green and blue bytes for each pixel and, with four channels, alpha. */
export interface Colours {
  readonly bytes: Uint8Array;
  readonly channels: 3 | 4;
}

export function coloursOf(raster: Raster): Colours {
  const { channels, samples } = raster;
  if ((channels === 3 || channels === 4) && samples instanceof Uint8Array)
    return { bytes: samples, channels };
  return { bytes: toRgba(raster), channels: 4 };
}

/** The same picture as red, green, blue and alpha bytes. */
function toRgba(raster: Raster): Uint8Array {
  const { width, height, channels, depth, samples, palette } = raster;

  const rgba = new Uint8Array(4 * width * height);
  if (palette) {
    const colours = new Uint32Array(256);
    new Uint8Array(colours.buffer).set(palette.subarray(0, 1024));
    const pixels = new Uint32Array(rgba.buffer);
    for (let i = 0; i < pixels.length; i++) pixels[i] = colours[samples[i]];
    return rgba;
  }
  const bytes =
    depth === 8 ? samples : samples.map((sample) => Math.round((255 * sample) / (2 ** depth - 1)));
  const step = channels < 3 ? 0 : 1;
  const hasAlpha = channels % 2 === 0;
  for (let from = 0, to = 0; to < rgba.length; from += channels, to += 4) {
    rgba[to] = bytes[from];
    rgba[to + 1] = bytes[from + step];
    rgba[to + 2] = bytes[from + 2 * step];
    rgba[to + 3] = hasAlpha ? bytes[from + channels - 1] : 255;
  }
  return rgba;
}
