import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readFrame } from "thermologit/thermal";

// The counterpart of peers/exiftool_flir.py, in a process of its own so that it starts with cold code.
const folder = process.argv[process.argv.length - 1];
const start = performance.now();
const names = readdirSync(folder);
let sum = 0;
for (const name of names) {
  const { values } = await readFrame(readFileSync(join(folder, name)));
  sum += values[values.length - 1];
}
console.log(JSON.stringify({ seconds: (performance.now() - start) / 1000, mean: sum / names.length }));
