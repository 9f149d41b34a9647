// Runs in Chromium, on a page or in a worker, and resolves to the milliseconds that each problem took.
import { fit } from "../../src/logistic/index.js";
import { awkward } from "./problems.js";

export async function timeFits(scale: number): Promise<Record<string, number>> {
  const results: Record<string, number> = {};
  for (const [size, columns] of [
    [1000, 12],
    [100_000, 200],
    [1_000_000, 30],
  ]) {
    const rows = Math.round(scale * size);
    const { X, y } = awkward({ rows, columns, seed: 1 });
    const times: number[] = [];
    for (let repeat = 0; repeat < 5; repeat++) {
      const start = performance.now();
      fit(X, y, { l2: 1 / rows });
      times.push(performance.now() - start);
      // A worker's own workers start only once it returns to its event loop.
      await new Promise((resolve) => setTimeout(resolve, 30));
    }
    results[`${rows} × ${columns}`] = times.sort((a, b) => a - b)[2];
  }
  return results;
}
