// What a camera draws over its scene: the colour bar, text, the boxes behind text, and crosshairs.
import type { Box, Colours } from "../../io/raster.js";
import { type Colour, colourAt, luma } from "./colour-curve.js";
import { type Component, closed, connectedComponents, crowded } from "./masks.js";

// These are in grey levels.
/** How far from the palette JPEG may leave a colour. */
const OFF_PALETTE = 17;
/** Further off than this, the nearest colour of the palette says nothing, even of a mixture. */
const MEANINGLESS = 45;
/** How far it may leave brightness, redness and blueness from those of all neighbours. */
const OFF_NEIGHBOURS = [20, 9, 9];
/** White ink is this bright, and has no more tint than this. A hairline has more, but rises in a ridge. */
const [INK_BRIGHTNESS, INK_TINT, RIDGE] = [185, 45, 25];
/** The most hue that a palette's end may have, and still be on its way to white or black. */
const PALE = 60;
const [BLACK, PAPER] = [28, 250];
/** How much darker it is two pixels beside a stroke: near the picture's edge, where text is, and elsewhere. */
const [DROP_IN_MARGIN, DROP] = [15, 70];

/** As shares of the picture's sides. */
const [MARGIN, LONGEST_WORD] = [0.2, 0.2];
/** JPEG smears a hue over this many pixels. */
const SMEAR = 4;
/** How many bold letters in a row are found by their neighbours. */
const ROUNDS = 3;

interface Planes extends Colours {
  /** From the palette. */
  readonly distances: Uint8Array;
  readonly brightness: Uint8Array;
  readonly ink: Uint8Array;
}

/**
 * 1 for each pixel of the graphics. Most have colours that the palette lacks. White ink has the hottest colour of
 * many palettes, so it is told by its shape and its sharp rim. `distances`, from the palette, may be changed.
 */
export function findGraphics(
  picture: Colours,
  distances: Uint8Array,
  palette: readonly Colour[],
  bar?: Box,
): Uint8Array {
  const { width, height } = picture;
  // Graphics are drawn for a small screen, and enlarged with it.
  const zoom = Math.max(1, Math.round(Math.min(width, height) / 300));
  const planes = planesOf(picture, distances, palette);
  const marks = findStrays(planes);
  const mark = (pixels: readonly number[]) => {
    for (const i of pixels) marks[i] = 1;
  };
  if (bar) mark(pixelsAround(bar, 2 * zoom, picture));
  // A thin ridge may be a warm wire, except beside the bar and on the lines of a crosshair in the middle.
  const [x, y, reach] = [width >> 1, height >> 1, 25 * zoom];
  const hairlines = [
    ...(bar ? pixelsAround(bar, reach, picture) : []),
    ...pixelsAround({ left: x - reach, top: y, width: 2 * reach, height: 0 }, 2 * zoom, picture),
    ...pixelsAround({ left: x, top: y - reach, width: 0, height: 2 * reach }, 2 * zoom, picture),
  ];
  for (const i of hairlines) if (isRidge(planes, i)) planes.ink[i] = 1;
  const components = connectedComponents(planes.ink, width);
  for (const component of components) if (isDrawn(component, planes)) mark(component.pixels);

  // Dots, icons and black boxes could be a part of the scene, were they not beside other graphics.
  const doubtful = components.filter(
    (component) => isInMargin(component, picture) && isShort(component, picture),
  );
  let near = crowded(marks, width, 6 * zoom, 4);
  for (let round = 0; round < ROUNDS; round++) {
    const beside = doubtful.filter(
      ({ pixels }) => pixels.some((i) => !marks[i]) && pixels.some((i) => near[i]),
    );
    if (beside.length === 0) break;
    for (const { pixels } of beside) mark(pixels);
    near = crowded(marks, width, 6 * zoom, 4);
  }
  markBlack(marks, near, planes);
  const graphics = closed(marks, width, 3 * zoom);
  for (let i = 0; i < graphics.length; i++) if (distances[i] > MEANINGLESS) graphics[i] = 1;
  for (let round = 0; round < ROUNDS; round++) {
    const remnants = findRemnants(graphics, planes, zoom);
    if (remnants.length === 0) break;
    for (const i of remnants) for (const near of neighbours(i, 1, picture)) graphics[near] = 1;
  }
  return graphics;
}

/** What is left of letters: bright pixels beside the graphics, that stand out from most of the scene around them. */
function findRemnants(graphics: Uint8Array, planes: Planes, zoom: number): number[] {
  const { width, brightness } = planes;
  const beside = crowded(graphics, width, SMEAR * zoom, 1);
  const remnants: number[] = [];
  for (let i = 0; i < graphics.length; i++) {
    if (!beside[i] || graphics[i] || brightness[i] < INK_BRIGHTNESS) continue;
    const scene = neighbours(i, 2 * zoom, planes).filter((near) => !graphics[near]);
    const darker = scene.filter((near) => brightness[i] - brightness[near] > RIDGE);
    if (darker.length > 0.6 * scene.length) remnants.push(i);
  }
  return remnants;
}

function neighbours(i: number, reach: number, picture: Colours): number[] {
  const pixel = { left: i % picture.width, top: Math.floor(i / picture.width), width: 1, height: 1 };
  return pixelsAround(pixel, reach, picture);
}

function planesOf(picture: Colours, distances: Uint8Array, palette: readonly Colour[]): Planes {
  const { bytes, channels } = picture;
  const brightness = new Uint8Array(distances.length);
  const ink = new Uint8Array(distances.length);
  for (let i = 0, at = 0; i < ink.length; i++, at += channels) {
    brightness[i] = luma(bytes[at], bytes[at + 1], bytes[at + 2]);
    if (distances[i] > OFF_PALETTE && isPastAnEnd(colourAt(bytes, at), palette)) distances[i] = OFF_PALETTE;
    if (brightness[i] < INK_BRIGHTNESS) continue;
    const redness = bytes[at] - brightness[i];
    const blueness = bytes[at + 2] - brightness[i];
    // White on purple comes out pink.
    const isWhite = Math.abs(redness) + Math.abs(blueness) <= (blueness > 0 ? 2 * INK_TINT : INK_TINT);
    if (isWhite || distances[i] > OFF_PALETTE) ink[i] = 1;
  }
  return { ...picture, distances, brightness, ink };
}

/** A bar's ends are often dimmed or lost in its frame, so the scene may go on from them towards white or black. */
function isPastAnEnd(colour: Colour, palette: readonly Colour[]): boolean {
  const isBright = colour[0] >= INK_BRIGHTNESS;
  const end = palette[isBright ? 255 : 0];
  const isBeyond = isBright
    ? end[0] >= INK_BRIGHTNESS && colour[0] >= end[0] - OFF_PALETTE
    : end[0] <= 2 * BLACK && colour[0] <= Math.min(BLACK, end[0] + OFF_PALETTE);
  const isBetween = (axis: number) =>
    Math.abs(2 * colour[axis] - end[axis]) <= Math.abs(end[axis]) + OFF_PALETTE;
  return isBeyond && Math.abs(end[1]) + Math.abs(end[2]) < PALE && isBetween(1) && isBetween(2);
}

/**
 * Patches of colours that are off the palette. At a sharp edge of the scene colours mix and leave the palette too,
 * but a mixture lies between its parts. What is only too bright may be a hot spot, and is left to be judged as ink.
 */
function findStrays({ width, bytes, channels, distances, ink }: Planes): Uint8Array {
  const strays = new Uint8Array(ink.length);
  const steps = [1, width - 1, width, width + 1].flatMap((step) =>
    [-1, -0.5, 0.5, 1].map((far) => far * SMEAR * step),
  );
  const [least, most] = [new Float32Array(3), new Float32Array(3)];
  for (let i = 0; i < ink.length; i++) {
    if (distances[i] <= OFF_PALETTE) continue;
    least.fill(Infinity);
    most.fill(-Infinity);
    for (const step of steps) {
      if (i + step < 0 || i + step >= ink.length || distances[i + step] > OFF_PALETTE || ink[i + step])
        continue;
      const other = colourAt(bytes, channels * (i + step));
      for (let axis = 0; axis < 3; axis++) {
        least[axis] = Math.min(least[axis], other[axis] - OFF_NEIGHBOURS[axis]);
        most[axis] = Math.max(most[axis], other[axis] + OFF_NEIGHBOURS[axis]);
      }
    }
    const own = colourAt(bytes, channels * i);
    if (own[0] > most[0] && own[0] > least[0]) ink[i] = 1;
    if (own[0] < least[0] || own[1] < least[1] || own[1] > most[1] || own[2] < least[2] || own[2] > most[2])
      strays[i] = 1;
  }
  const patches = crowded(strays, width, 2, 6);
  for (let i = 0; i < strays.length; i++) strays[i] &= patches[i];
  return strays;
}

function pixelsAround(box: Box, reach: number, { width, height }: Colours): number[] {
  const pixels: number[] = [];
  const [left, right] = [Math.max(0, box.left - reach), Math.min(width, box.left + box.width + reach)];
  for (let y = Math.max(0, box.top - reach); y < Math.min(height, box.top + box.height + reach); y++) {
    for (let x = left; x < right; x++) pixels.push(y * width + x);
  }
  return pixels;
}

function isRidge({ width, brightness }: Planes, i: number): boolean {
  const rise = (step: number) => brightness[i] - Math.max(brightness[i - step], brightness[i + step]);
  return brightness[i] >= INK_BRIGHTNESS && (rise(2) > RIDGE || rise(2 * width) > RIDGE);
}

/** Letters and lines are thin and sharp. A hot spot is round, or cools gradually through the palette's colours. */
function isDrawn(component: Component, planes: Planes): boolean {
  const { width, ink, brightness, distances } = planes;
  const { pixels } = component;
  // The paper around a figure.
  if (pixels[0] === 0 && brightness[0] > PAPER && pixels.includes(ink.length - 1)) return true;
  const inMargin = isInMargin(component, planes);
  const steps = [-1, 1, -width, width];
  let [rim, sharp, foreign] = [0, 0, 0];
  for (const i of pixels) {
    for (const step of steps) {
      if (i + 2 * step < 0 || i + 2 * step >= ink.length || ink[i + step]) continue;
      const drop = brightness[i] - Math.min(brightness[i + step], brightness[i + 2 * step]);
      rim++;
      if (drop >= (inMargin ? DROP_IN_MARGIN : DROP)) sharp++;
      if (Math.max(distances[i], distances[i + step]) > OFF_PALETTE) foreign++;
    }
  }
  const isForeign = foreign > rim / 2;
  // By this measure a disc is 0.39 times as thick as it is long, and a bold letter 0.3 times.
  const thickness = (2 * pixels.length) / rim;
  const isThin =
    extentOf(component) >= 5 && thickness <= extentOf(component) / (inMargin && isForeign ? 3 : 4);
  return isThin && sharp >= 0.6 * rim && (isForeign || isShort(component, planes));
}

function extentOf({ left, top, right, bottom }: Component): number {
  return 1 + Math.max(right - left, bottom - top);
}

function isShort(component: Component, { width, height }: Colours): boolean {
  return extentOf(component) < LONGEST_WORD * Math.max(width, height);
}

function isInMargin({ left, top, right, bottom }: Component, { width, height }: Colours): boolean {
  return Math.min(right / width, bottom / height, 1 - left / width, 1 - top / height) < MARGIN;
}

/** The black of a box is near the coldest colour of many palettes, but seldom is that very colour. */
function markBlack(marks: Uint8Array, near: Uint8Array, { brightness, distances }: Planes): void {
  for (let i = 0; i < marks.length; i++)
    if (near[i] && brightness[i] < BLACK && distances[i] > 3) marks[i] = 1;
}
