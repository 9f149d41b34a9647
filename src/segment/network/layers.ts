/** One convolution. Channels are counted in blocks of eight. */
export interface Layer {
  readonly inputs: number;
  readonly outputs: number;
  readonly size: 1 | 3;
  /** The rectifier's slope below zero; 1 for none. */
  readonly leak: number;
  /** Its weights are a matrix of this many rows and 8 · `outputs` columns: the taps, the bias and padding. */
  readonly rows: number;
  /** Where its weights start among all, in floats. */
  readonly offset: number;
}

/** One resolution of the encoder-decoder. Each has half the columns and rows of the one before. */
export interface Level {
  readonly down: readonly Layer[];
  /** Brings the next level's result to this one's channels; absent from the last. */
  readonly bridge?: Layer;
  readonly up: readonly Layer[];
}

export interface Architecture {
  /** The channels of each level, in blocks of eight. */
  readonly widths: readonly number[];
  readonly levels: readonly Level[];
  /** From the learned features to a score for each class. */
  readonly head: Layer;
  readonly layers: readonly Layer[];
  readonly weightCount: number;
}

const LEAK = 0.1;
/** After a layer's taps come its bias and three rows of zeros, which make whole tiles of four. */
export const BIAS_ROWS = 4;

export function architectureOf(widths: readonly number[], classes: number): Architecture {
  const layers: Layer[] = [];
  let weightCount = 0;
  const layer = (inputs: number, outputs: number, size: 1 | 3): Layer => {
    const rows = 8 * inputs * size * size + BIAS_ROWS;
    layers.push({ inputs, outputs, size, leak: size === 3 ? LEAK : 1, rows, offset: weightCount });
    weightCount += rows * 8 * outputs;
    return layers[layers.length - 1];
  };
  const levels = widths.map((width, depth): Level => {
    const down =
      depth === 0 ? [layer(1, width, 3)] : [layer(widths[depth - 1], width, 3), layer(width, width, 3)];
    if (depth === widths.length - 1) return { down, up: [] };
    return { down, bridge: layer(widths[depth + 1], width, 1), up: [layer(width, width, 3)] };
  });
  const head = layer(widths[0], Math.ceil(classes / 8), 1);
  return { widths, levels, head, layers, weightCount };
}
