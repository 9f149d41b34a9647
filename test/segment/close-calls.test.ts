import { expect, test } from "vitest";
import { seededRandom } from "../../src/core/random.js";
import { kernels } from "../../src/kernels/instance.js";
import { closeCalls } from "../../src/segment/close-calls.js";
import { canvasOf } from "../../src/segment/features/canvas.js";
import { copyWindow } from "../../src/segment/features/window.js";
import { read, stored, tabulate } from "./planes.js";

const canvas = canvasOf(kernels(), { width: 400, height: 300 });
const covers = ({ left, top, width, height }, [x, y]) =>
  x >= left && x < left + width && y >= top && y < top + height;

/** The networks are sure of class 0, but give class 2 this probability at each of `points`. */
function windowsFor(points, probability, biases = [0, 0, 0]) {
  const planes = new Float32Array(3 * canvas.pixels).fill(1, 0, canvas.pixels);
  for (const [x, y] of points) {
    planes[400 * y + x] = 1 - probability;
    planes[2 * canvas.pixels + 400 * y + x] = probability;
  }
  return closeCalls(canvas, stored(planes), [1, 4], biases);
}

// The lead is |4·(1 − 2p) − bias|, and the cascade can add 1.
test.each([
  [0.37, 0, 0],
  [0.38, 0, 1],
  [0.62, 0, 1],
  [0.63, 0, 0],
  [0.12, 2, 0],
  [0.13, 2, 1],
])("with a probability of %d and a bias of %d, the cascade is asked in %i windows", (p, bias, count) => {
  expect(windowsFor([[50, 60]], p, [0, 0, bias])).toHaveLength(count);
});

test("close calls share a window when they are near, and not when they are far apart", () => {
  expect(
    windowsFor(
      [
        [50, 60],
        [60, 65],
        [350, 250],
      ],
      0.5,
    ),
  ).toEqual([
    { left: 50, top: 60, width: 11, height: 6 },
    { left: 350, top: 250, width: 1, height: 1 },
  ]);
});

test.each([1, 5, 20, 500])("each of %i scattered close calls lies in a window", (count) => {
  const random = seededRandom(count);
  const points = Array.from({ length: count }, () => [400, 300].map((side) => Math.floor(side * random())));
  const windows = windowsFor(points, 0.5);
  expect(points.filter((point) => !windows.some((window) => covers(window, point)))).toEqual([]);
});

test("a window is copied to its own place in each plane", () => {
  const from = { left: 4, top: 1, width: 12, height: 5 };
  const to = { left: 0, top: 0, width: 20, height: 8 };
  const window = { left: 8, top: 2, width: 4, height: 3 };
  const mark = (k, x, y) => 1000 * (k + 1) + 100 * y + x;
  const source = stored([0, 1].flatMap((k) => tabulate(from, (x, y) => mark(k, x + 4, y + 1))));
  const target = stored(new Float32Array(2 * 160));
  copyWindow(kernels(), window, 2, { ...from, planes: source }, { ...to, planes: target });
  expect(read(target, 2 * 160)).toEqual(
    [0, 1].flatMap((k) => tabulate(to, (x, y) => (covers(window, [x, y]) ? mark(k, x, y) : 0))),
  );
});
