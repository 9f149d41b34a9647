// The long run of fit-hard.test.ts, in about five minutes: npx tsx test/logistic/count-hard-tables.ts
import { judge } from "./hard-tables.js";

const counts = {};
for (let seed = 10_000; seed < 15_000; seed++) {
  const { faults, hasOptimum, status } = judge(seed);
  for (const outcome of [`${hasOptimum ? "a" : "no"} finite optimum: ${status}`, ...faults])
    counts[outcome] = (counts[outcome] ?? 0) + 1;
  if (faults.length > 0) console.log(`Table ${seed}: ${faults.join(", ")}`);
}
console.table(counts);
