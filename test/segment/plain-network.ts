// The network's formulas, written plainly in float64. An image is { width, height, channels: number[][] }.

const range = (length) => Array.from({ length }, (_, i) => i);

/** Zeros lie beyond the edge. */
function pixel({ width, height, channels }, channel, x, y) {
  return x < 0 || x >= width || y < 0 || y >= height ? 0 : channels[channel][width * y + x];
}

function imageOf(width, height, count, formula) {
  const channels = range(count).map((c) =>
    range(width * height).map((i) => formula(c, i % width, Math.floor(i / width))),
  );
  return { width, height, channels };
}

export function plainConvolution(image, weights, { outputs, size, leak, rows, offset }) {
  const weight = (row, out) => weights[offset + ((out >> 3) * rows + row) * 8 + (out & 7)];
  return imageOf(image.width, image.height, 8 * outputs, (out, x, y) => {
    let z = weight(rows - 4, out);
    for (let channel = 0; channel < image.channels.length; channel++) {
      for (let tap = 0; tap < size * size; tap++) {
        const input = pixel(
          image,
          channel,
          x + (tap % size) - (size >> 1),
          y + Math.floor(tap / size) - (size >> 1),
        );
        z += input * weight(((channel >> 3) * size * size + tap) * 8 + (channel & 7), out);
      }
    }
    return Math.max(z, leak * z);
  });
}

function halved(image) {
  return imageOf(Math.ceil(image.width / 2), Math.ceil(image.height / 2), image.channels.length, (c, x, y) =>
    range(4).reduce((mean, k) => mean + pixel(image, c, 2 * x + (k & 1), 2 * y + (k >> 1)) / 4, 0),
  );
}

/** Each class's scores. */
export function plainNetwork({ levels, head }, weights, input) {
  const through = (layers, image) =>
    layers.reduce((last, layer) => plainConvolution(last, weights, layer), image);
  function level(depth, image) {
    const { down, bridge, up } = levels[depth];
    const fine = through(down, image);
    if (!bridge) return fine;
    const coarse = through([bridge], level(depth + 1, halved(fine)));
    const joined = (c, x, y) => pixel(fine, c, x, y) + pixel(coarse, c, x >> 1, y >> 1);
    return through(up, imageOf(fine.width, fine.height, fine.channels.length, joined));
  }
  return through([head], level(0, input)).channels;
}
