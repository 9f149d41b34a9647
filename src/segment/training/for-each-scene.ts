import { runTasks } from "../../kernels/threads.js";
import { type Canvas, canvasOf, type Grid } from "../features/canvas.js";

/** Scenes that run side by side each hold about 1 kB of planes a pixel. */
const GROUP_PIXELS = 500_000;

/** Runs a task for each scene on all threads, in groups that keep the scratch small. See `runTasks`. */
export function forEachScene<T extends Grid>(
  scenes: readonly T[],
  describe: (canvas: Canvas, scene: T, index: number) => void,
): void {
  for (let start = 0, end = 0; start < scenes.length; start = end) {
    for (let pixels = 0; end < scenes.length && pixels < GROUP_PIXELS; end++)
      pixels += scenes[end].width * scenes[end].height;
    runTasks(end - start, (kernels, task) =>
      describe(canvasOf(kernels, scenes[start + task]), scenes[start + task], start + task),
    );
  }
}
