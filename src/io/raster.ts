export type Samples =
  Uint8Array | Int8Array | Uint16Array | Int16Array | Uint32Array | Int32Array | Float32Array | Float64Array;

/** A rectangle of whole pixels. */
export interface Box {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

/** A decoded image. */
export interface Raster<Kind extends Samples = Uint8Array | Uint16Array> {
  readonly width: number;
  readonly height: number;
  /** 1: grey, or a palette index. 2: that and alpha. 3: RGB. 4: RGB and alpha. */
  readonly channels: number;
  /** Bits a sample, as stored. */
  readonly depth: number;
  /** Row-major and interleaved, one element a sample at any depth. */
  readonly samples: Kind;
  /** Red, green, blue and alpha bytes for each index. */
  readonly palette?: Uint8Array;
  /** The samples of the one colour that stands for a transparent pixel. */
  readonly transparentColour?: readonly number[];
}

/** Rows of samples of 1 to 15 bits, packed from the high end of each byte, as one element each. */
export function unpackBits(
  packed: Uint8Array,
  width: number,
  height: number,
  depth: number,
): Raster["samples"] {
  const rowBytes = packed.length / height;
  const samples = new (depth > 8 ? Uint16Array : Uint8Array)(width * height);
  const mask = 2 ** depth - 1;
  for (let y = 0; y < height; y++) {
    for (let x = 0, at = y * rowBytes, held = 0, heldBits = 0; x < width; x++, heldBits -= depth) {
      for (; heldBits < depth; heldBits += 8) held = (held << 8) | packed[at++];
      samples[y * width + x] = (held >> (heldBits - depth)) & mask;
    }
  }
  return samples;
}

/** Whether it has one value a pixel, even if that is stored three times. */
export function isGrey({ channels, samples }: Raster<Samples>): boolean {
  for (let at = 0; channels > 2 && at < samples.length; at += channels) {
    if (!Object.is(samples[at], samples[at + 1]) || !Object.is(samples[at], samples[at + 2])) return false;
  }
  return true;
}

/** 1 for each pixel that has no alpha, or has the transparent colour. */
export function transparentPixels({
  channels,
  samples,
  transparentColour = [],
}: Raster<Samples>): Uint8Array {
  const hidden = new Uint8Array(samples.length / channels);
  // A file's text may give a float32 to more digits than it has, or to fewer.
  const round = samples instanceof Float32Array ? Math.fround : Number;
  const [first = Number.NaN, second, third] = transparentColour.map((sample) => round(sample));
  const hasAlpha = channels % 2 === 0;
  for (let i = 0, at = 0; i < hidden.length; i++, at += channels) {
    const isColour =
      samples[at] === first && (channels < 3 || (samples[at + 1] === second && samples[at + 2] === third));
    if (isColour || (hasAlpha && samples[at + channels - 1] === 0)) hidden[i] = 1;
  }
  return hidden;
}

/** Red, green and blue bytes for each pixel and, with four channels, an alpha that is 0 where it is transparent. */
export interface Colours {
  readonly width: number;
  readonly height: number;
  readonly bytes: Uint8Array;
  readonly channels: 3 | 4;
}

export function coloursOf(raster: Raster<Samples>): Colours {
  const { width, height, channels, depth, samples, palette, transparentColour } = raster;
  if (
    (channels === 3 || channels === 4) &&
    depth === 8 &&
    samples instanceof Uint8Array &&
    !transparentColour
  )
    return { width, height, bytes: samples, channels };
  const bytes = new Uint8Array(4 * width * height);
  const hidden = transparentPixels(raster);
  const [step, scale] = [channels < 3 ? 0 : 1, 255 / (2 ** depth - 1)];
  for (let i = 0, from = 0; i < hidden.length; i++, from += channels) {
    const entry = 4 * samples[from];
    for (let channel = 0; channel < 3; channel++)
      bytes[4 * i + channel] = palette
        ? palette[entry + channel]
        : samples[from + step * channel] * scale + 0.5;
    bytes[4 * i + 3] = hidden[i] ? 0 : palette ? palette[entry + 3] : 255;
  }
  return { width, height, bytes, channels: 4 };
}
