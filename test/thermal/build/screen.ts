import { encode } from "fast-png";
import { palettes } from "../../../src/thermal/index.js";
import { grid } from "./bytes.js";

const iron = (level) => [...palettes.iron.subarray(3 * Math.round(level), 3 * Math.round(level) + 3)];

/** A camera's screen: a scene, a framed colour bar, letters and a crosshair. `drawn` lists the pixels of those. */
export function withBar({ width = 320, height = 240, palette = iron, upright = true, spot = [-99, -99] }) {
  const levels = grid(width, height, (x, y) => {
    const scene = 135 + 45 * Math.sin(x / 37) * Math.cos(y / 29);
    return scene + (255 - scene) * Math.exp(-((x - spot[0]) ** 2 + (y - spot[1]) ** 2) / 6);
  });
  const colours = levels.map(palette);
  const drawn = [];
  const draw = (left, top, across, down, colourAt) => {
    for (let y = 0; y < down; y++) {
      for (let x = 0; x < across; x++)
        colours[drawn[drawn.push((top + y) * width + left + x) - 1]] = colourAt(x, y);
    }
  };
  const [length, white] = [(2 * height) / 3, () => [255, 255, 255]];
  const bar = upright ? [width - 16, height / 6, 8, length] : [width / 4, height - 16, length, 8];
  draw(bar[0] - 1, bar[1] - 1, bar[2] + 2, bar[3] + 2, () => [128, 128, 128]);
  draw(...bar, (x, y) => palette((255 * (upright ? length - 1 - y : x)) / (length - 1)));
  for (const left of [8, 18, 28]) {
    draw(left, 8, 2, 12, white);
    draw(left, 18, 7, 2, white);
  }
  draw(width / 2 - 10, height / 2, 21, 1, white);
  draw(width / 2, height / 2 - 10, 1, 21, white);
  const png = encode({ width, height, channels: 3, data: Uint8ClampedArray.from(colours.flat()) });
  return { png, levels, drawn };
}
