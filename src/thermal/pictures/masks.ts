/** A connected part of a mask. */
export interface Component {
  readonly pixels: readonly number[];
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

export function connectedComponents(mask: Uint8Array, width: number): Component[] {
  const components: Component[] = [];
  const unseen = mask.slice();
  for (let start = unseen.indexOf(1); start >= 0; start = unseen.indexOf(1, start)) {
    const component = { pixels: [start], left: width, top: Math.floor(start / width), right: 0, bottom: 0 };
    unseen[start] = 0;
    for (const pixel of component.pixels) {
      const x = pixel % width;
      const y = (pixel - x) / width;
      component.left = Math.min(component.left, x);
      component.right = Math.max(component.right, x);
      component.bottom = Math.max(component.bottom, y);
      const end = Math.min(mask.length, (y + 2) * width);
      for (let column = Math.max(0, x - 1); column <= Math.min(width - 1, x + 1); column++) {
        for (let next = Math.max(0, y - 1) * width + column; next < end; next += width) {
          if (unseen[next]) component.pixels.push(next);
          unseen[next] = 0;
        }
      }
    }
    components.push(component);
  }
  return components;
}

/** 1 where at least `least` pixels of a mask lie within `radius` pixels, across and down. */
export function crowded(mask: Uint8Array, width: number, radius: number, least: number): Uint8Array {
  const result = new Uint8Array(mask.length);
  // Each column's count over the rows within reach, with zeros on both sides.
  const padding = 2 * radius + 1;
  const counts = new Int32Array(padding + width + radius);
  for (let y = -radius; y < mask.length / width; y++) {
    const coming = (y + radius) * width;
    const leaving = (y - radius - 1) * width;
    if (coming < mask.length) for (let x = 0; x < width; x++) counts[padding + x] += mask[coming + x];
    if (leaving >= 0) for (let x = 0; x < width; x++) counts[padding + x] -= mask[leaving + x];
    for (let x = -radius, count = 0; y >= 0 && x < width; x++) {
      count += counts[padding + x + radius] - counts[x + radius];
      if (count >= least && x >= 0) result[y * width + x] = 1;
    }
  }
  return result;
}

/** Fills gaps of up to twice `radius`, and leaves the mask one pixel wider. */
export function closed(mask: Uint8Array, width: number, radius: number): Uint8Array {
  const outside = inverted(crowded(mask, width, radius + 1, 1));
  return inverted(crowded(outside, width, radius, 1));
}

function inverted(mask: Uint8Array): Uint8Array {
  for (let i = 0; i < mask.length; i++) mask[i] ^= 1;
  return mask;
}
