// Apart from the harness, since it also runs in Chromium.
export async function medianMilliseconds(work: () => unknown, repeats = 5): Promise<number> {
  const times: number[] = [];
  for (let repeat = 0; repeat < repeats; repeat++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[repeats >> 1];
}
