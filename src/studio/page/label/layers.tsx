import { useSignalEffect } from "@preact/signals";
import { useRef } from "preact/hooks";
import { palettes } from "../../../thermal/palettes.js";
import { palette, view } from "../state/choices.js";
import { classes, hasBackground } from "../state/folder.js";
import { frame, labels, labelsAreComplete, range } from "../state/frame.js";
import { mask, showsProbability } from "../state/mask.js";
import { inkRgb } from "../widgets/format.js";

export const PROBABILITY_PALETTE = "viridis";

const STROKE_OPACITY = 0.75;
const FILL_OPACITY = 0.4;
const PROBABILITY_OPACITY = 0.72;

/** A byte for each pixel, and the RGBA colour of each of the 256 bytes. */
interface Picture {
  readonly indexes: Uint8Array;
  readonly colours: Uint32Array;
}

function colourTable(count: number, rgbaOf: (index: number) => readonly number[]): Uint32Array {
  const table = new Uint8ClampedArray(256 * 4);
  for (let index = 0; index < count; index++) table.set(rgbaOf(index), index * 4);
  return new Uint32Array(table.buffer);
}

function paletteColours(rgb: Uint8Array, opacity: number): Uint32Array {
  return colourTable(256, (level) => [...rgb.subarray(level * 3, level * 3 + 3), opacity * 255]);
}

function classColours(opacity: number, backgroundOpacity: number): Uint32Array {
  const opacityOf = (index: number) => (index === 0 && hasBackground.value ? backgroundOpacity : opacity);
  return colourTable(classes.value.length, (index) => [...inkRgb(index), opacityOf(index) * 255]);
}

/** Redraws whenever a signal that `picture` reads changes. */
function Layer({ name, picture }: { name: string; picture(): Picture | undefined }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useSignalEffect(() => {
    const drawn = picture();
    if (!canvas.current || !frame.value) return;
    const { width, height } = frame.value;
    // Setting the size also clears the canvas.
    Object.assign(canvas.current, { width, height });
    if (!drawn) return;
    const image = new ImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    const { indexes, colours } = drawn;
    for (let pixel = 0; pixel < pixels.length; pixel++) pixels[pixel] = colours[indexes[pixel]];
    canvas.current.getContext("2d")?.putImageData(image, 0, 0);
  });
  return <canvas class={name} ref={canvas} />;
}

function thermalPicture(): Picture | undefined {
  if (!frame.value) return undefined;
  const { values } = frame.value;
  const { low, high } = range.value;
  const levels = new Uint8ClampedArray(values.length);
  for (let pixel = 0; pixel < values.length; pixel++)
    levels[pixel] = (255 * (values[pixel] - low)) / (high - low);
  return {
    indexes: new Uint8Array(levels.buffer),
    colours: paletteColours(palettes[showsProbability.value ? "white-hot" : palette.value], 1),
  };
}

function maskPicture(): Picture | undefined {
  if (!mask.value?.indexes || view.value === "outline") return undefined;
  const { indexes, probabilities } = mask.value;
  if (showsProbability.value && probabilities) {
    return {
      indexes: probabilities,
      colours: paletteColours(palettes[PROBABILITY_PALETTE], PROBABILITY_OPACITY),
    };
  }
  return { indexes, colours: classColours(FILL_OPACITY, 0) };
}

/** A whole mask is only tinted, or it would hide the image that it is being fitted to. */
function labelPicture(): Picture | undefined {
  if (!labels.value) return undefined;
  const colours = labelsAreComplete.value
    ? classColours(0.2, 0)
    : classColours(STROKE_OPACITY, STROKE_OPACITY);
  return { indexes: labels.value, colours };
}

export const ThermalLayer = () => <Layer name="thermal" picture={thermalPicture} />;
export const MaskLayer = () => <Layer name="mask" picture={maskPicture} />;
export const LabelLayer = () => <Layer name="labels" picture={labelPicture} />;
