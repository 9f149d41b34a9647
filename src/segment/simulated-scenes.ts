import { type Random, seededRandom, standardNormal, uniform } from "../core/random.js";
import { BACKGROUND, type ClassNames, type LabelMap } from "../labels/index.js";
import type { Frame } from "../thermal/index.js";
import { type Point, paintRods, type Rod } from "./simulated-rods.js";

export const SIMULATED_CLASSES: ClassNames = [BACKGROUND, "hand"];

export interface SimulatedScene {
  readonly name: string;
  readonly frame: Frame;
  readonly labels: LabelMap;
}

export interface SimulationOptions {
  /** Default 320. The height is three quarters of it. */
  readonly width?: number;
  /** Default 1. */
  readonly seed?: number;
}

const HEIGHT = 0.75;
const SENSOR_NOISE = 0.06;

/**
 * Simulates a hand on a desk, in °C, with its true mask. No threshold finds the hand: its fingers are as
 * cool as the desk's sunlit side, a charger is as warm as its palm, and a mug is warmer.
 */
export function simulateScenes(count: number, options: SimulationOptions = {}): SimulatedScene[] {
  const { width = 320, seed = 1 } = options;
  const random = seededRandom(seed);
  return Array.from({ length: count }, (_, index) => ({
    name: `scene-${String(index + 1).padStart(2, "0")}`,
    ...simulateScene(width, random),
  }));
}

function simulateScene(width: number, random: Random): { frame: Frame; labels: LabelMap } {
  const height = Math.round(width * HEIGHT);
  const frame: Frame = { width, height, values: new Float32Array(width * height), unit: "celsius" };
  const indexes = new Uint8Array(width * height);
  const wrist: Point = [uniform(random, 0.38, 0.62), uniform(random, 0.56, 0.66)];
  const side = random() < 0.5 ? -1 : 1;
  const beside = (sign: number): Point => [
    0.5 + sign * uniform(random, 0.3, 0.4),
    uniform(random, 0.14, 0.6),
  ];
  const { hand, sleeve } = arm(wrist, random);

  paintDesk(frame, random);
  for (const rods of [...mug(beside(side), random), ...charger(beside(-side), random)])
    paintRods(frame, rods);
  paintRods(frame, hand, (pixel) => indexes.fill(1, pixel, pixel + 1));
  paintRods(frame, sleeve, (pixel) => indexes.fill(0, pixel, pixel + 1));
  for (let i = 0; i < indexes.length; i++) frame.values[i] += SENSOR_NOISE * standardNormal(random);
  return { frame, labels: { width, height, indexes } };
}

function paintDesk({ width, height, values }: Frame, random: Random): void {
  const room = uniform(random, 19.5, 22.5);
  const sun = uniform(random, 7, 10);
  const [angle, phase] = [uniform(random, 0, 2 * Math.PI), uniform(random, 0, 2 * Math.PI)];
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const [x, y] = [column / width - 0.5, row / width - HEIGHT / 2];
      const towardsSun = x * Math.cos(angle) + y * Math.sin(angle);
      const grain = 0.12 * Math.sin(90 * y + 2 * Math.sin(7 * x + phase) + 3 * Math.sin(23 * y));
      values[row * width + column] = room + sun / (1 + Math.exp(-9 * (towardsSun - 0.16))) + grain;
    }
  }
}

function step([x, y]: Point, angle: number, length: number): Point {
  return [x + length * Math.sin(angle), y - length * Math.cos(angle)];
}

function arm(wrist: Point, random: Random): { hand: Rod[]; sleeve: Rod[] } {
  const [heading, size, spread] = [
    uniform(random, -0.4, 0.4),
    uniform(random, 0.9, 1.1),
    uniform(random, 0.7, 1.3),
  ];
  const thumbSide = random() < 0.5 ? -1 : 1;
  const [core, chill] = [uniform(random, 32, 34.5), uniform(random, 4, 8)];
  const reach = (from: Point, turn: number, length: number) =>
    step(from, heading + thumbSide * turn, size * length);
  const rod = (ends: Rod["ends"], [a, b]: Rod["radii"], degrees: Rod["degrees"]): Rod => ({
    ends,
    radii: [size * a, size * b],
    degrees,
    rim: 1.2,
  });
  const hand = [rod([reach(wrist, 0, -0.12), wrist], [0.062, 0.056], [core + 0.3, core])];
  // From the little finger to the thumb: where its knuckle lies, where it points, and how long it is.
  const digits = [
    [-0.36, 0.19, -0.36, 0.125],
    [-0.13, 0.205, -0.14, 0.165],
    [0.09, 0.21, 0.03, 0.18],
    [0.31, 0.208, 0.22, 0.16],
    [0.95, 0.125, 0.75, 0.1],
  ];
  for (const [bearing, distance, pointing, length] of digits) {
    const knuckle = reach(wrist, bearing, distance);
    const tip = reach(knuckle, pointing * spread + uniform(random, -0.03, 0.03), length);
    const atKnuckle = core - 0.2 * chill + uniform(random, -0.3, 0.3);
    hand.push(rod([reach(wrist, bearing, 0.035), knuckle], [0.052, 0.029], [core, atKnuckle]));
    hand.push(rod([knuckle, tip], [0.023, 0.016], [atKnuckle, core - chill * uniform(random, 0.8, 1.1)]));
  }
  const cloth = uniform(random, 25, 28);
  const cuff = reach(wrist, 0, -uniform(random, 0.13, 0.16));
  return { hand, sleeve: [rod([cuff, reach(cuff, 0, -0.5)], [0.08, 0.11], [cloth + 1, cloth])] };
}

function mug(centre: Point, random: Random): Rod[][] {
  const [radius, drink] = [uniform(random, 0.06, 0.075), uniform(random, 35, 41)];
  const disc = (size: number, degrees: number): Rod => ({
    ends: [centre, centre],
    radii: [size, size],
    degrees: [degrees, degrees],
    rim: 2,
  });
  const grip = step(centre, uniform(random, 0, 2 * Math.PI), 1.55 * radius);
  const handle: Rod = { ends: [centre, grip], radii: [0.012, 0.012], degrees: [drink, drink - 11], rim: 1 };
  return [[handle], [disc(radius, drink - 4)], [disc(0.8 * radius, drink)]];
}

function charger(centre: Point, random: Random): Rod[][] {
  const [heading, warmth] = [uniform(random, -0.7, 0.7), uniform(random, 31, 35)];
  const body = [-0.03, -0.015, 0, 0.015, 0.03].map((offset): Rod => {
    const middle = step(centre, heading + Math.PI / 2, offset);
    const ends = [step(middle, heading, -0.06), step(middle, heading, 0.06)] as const;
    return { ends, radii: [0.02, 0.02], degrees: [warmth - 2, warmth + 1], rim: 1.5 };
  });
  const cable: Rod[] = [];
  const bend = uniform(random, -0.12, 0.12);
  for (let piece = 0, from = centre; piece < 16; piece++) {
    const to = step(from, heading * 0.8 ** piece + bend * Math.sin(piece / 2) * 3, 0.045);
    cable.push({ ends: [from, to], radii: [0.005, 0.005], degrees: [warmth - 5, warmth - 5], rim: 0 });
    from = to;
  }
  return [cable, body];
}
