// The long run of fit-hard.test.ts, in about eight minutes: npx tsx test/logistic/count-hard-tables.ts [SEED [TABLES]]
import { judge } from "./hard-tables.js";

const [firstSeed = 10_000, tables = 5000] = process.argv.slice(2).map(Number);
const counts = {};
for (let seed = firstSeed; seed < firstSeed + tables; seed++) {
  const { faults, hasOptimum, status } = judge(seed);
  for (const outcome of [`${hasOptimum ? "a" : "no"} finite optimum: ${status}`, ...faults])
    counts[outcome] = (counts[outcome] ?? 0) + 1;
  if (faults.length > 0) console.log(`Table ${seed}: ${faults.join(", ")}`);
}
console.table(counts);
