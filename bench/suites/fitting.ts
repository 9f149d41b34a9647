// `fit` against scikit-learn and glum. Words choose groups (dense, softmax, sparse, l1, predict, real,
// javascript, browser) or single cases; `seed=N` and `scale=X` change the simulated data and their rows.
// A word such as 90000x230-independent or 1500x13-awkward is a dense case of that shape.
import { join } from "node:path";
import { buildSync } from "esbuild";
import { type Case, namedCases, realCases, simulatedCases } from "../fitting/cases.js";
import type { Measurements } from "../fitting/contestant.js";
import { saveTask } from "../fitting/files.js";
import { dataFolder, inTemporaryFolder, peerPython, peerScript, runProgram, startTable } from "../harness.js";

interface Ratio {
  readonly value: number;
  readonly isBound: boolean;
}

interface Race {
  /** How far our default fit is above the optimum, relatively, by the peers' own arithmetic. */
  readonly gap: number;
  /** The fastest peer. */
  readonly peer: string;
  readonly seconds: number;
  /** Whether it was stopped short of the optimum, so that it needs at least this long. */
  readonly isBound: boolean;
  readonly peakBytes?: number;
  /** What peers raised. A ratio holds only against the others. */
  readonly errors: string[];
}

/** A peer that needs more than this many times our time is stopped, and the ratio given as "at least". */
const PATIENCE = 15;
const LONGEST_SECONDS = 5;

export async function run(words: string[]): Promise<void> {
  const setting = (name: string) =>
    Number(words.find((word) => word.startsWith(`${name}=`))?.split("=")[1] ?? 1);
  const names = words.filter((word) => !word.includes("="));
  const isChosen = (...keys: string[]) => names.length === 0 || keys.some((key) => names.includes(key));
  const data = dataFolder();
  const cases = [
    ...simulatedCases(setting("seed"), setting("scale")),
    ...namedCases(names, setting("seed")),
    ...(data ? realCases(data) : []),
  ];
  await raceAll(cases.filter(({ group, name }) => isChosen(group, name)));
  if (isChosen("javascript"))
    await (await import("../fitting/javascript-peer.js")).compareWithJavaScriptPeer(setting("seed"));
  if (isChosen("browser")) await (await import("../fitting/browser.js")).timeInBrowser(setting("scale"));
}

async function raceAll(cases: readonly Case[]): Promise<void> {
  if (cases.length === 0) return;
  const python = peerPython();
  const printRace = startTable(
    "Case",
    "Size",
    "First call, ms",
    "Best of four, ms",
    "Later calls, ms",
    "In place, ms",
    "Gap",
    "Fastest peer",
    "Its ms",
    "Ratio",
  );
  const ratios = new Map<string, Ratio[]>();
  const errors: string[] = [];
  const details: (string | number)[][] = [];
  for (const { group, name, load, job = "fit", l1 = 0, l2 } of cases) {
    const { X, y } = await load();
    await inTemporaryFolder((folder) => {
      saveTask(folder, { job, l1, l2: l2 ?? 1 / X.rows }, { X, y });
      const ours = measureOurs(folder);
      const seconds = Math.min(Math.max(1, (PATIENCE * ours.milliseconds) / 1000), LONGEST_SECONDS);
      const race: Race | undefined =
        python && JSON.parse(runProgram(python, [peerScript("fitting.py"), folder, String(seconds)]).output);
      if (race) ratios.set(group, [...(ratios.get(group) ?? []), ratioOf(race, ours)]);
      errors.push(...(race?.errors ?? []).map((error) => `\n${name}, ${error}`));
      const times = [
        ours.firstMilliseconds,
        ours.earlyMilliseconds,
        ours.milliseconds,
        ours.inPlaceMilliseconds,
      ].map(formatTime);
      printRace(name, `${X.rows} × ${X.columns}`, ...times, ...describeRace(race, ours));
      if (job === "fit") details.push([name, ...describeEffort(ours, race)]);
    });
  }
  const printMean = startTable("Group", "Geometric mean", "Least");
  for (const [group, values] of ratios) {
    const mean = values.reduce((product, { value }) => product * value, 1) ** (1 / values.length);
    const least = values.reduce((a, b) => (b.value < a.value ? b : a));
    const isBound = values.some((ratio) => ratio.isBound);
    printMean(group, formatRatio({ value: mean, isBound }), formatRatio(least));
  }
  const printDetail = startTable(
    "Case",
    "Passes",
    "A pass, ms",
    "A read, ms",
    "Peak, matrices",
    "Growth, MB",
    "Peak, MB",
    "Peer's, MB",
  );
  for (const cells of details) printDetail(...cells);
  for (const error of errors) console.log(error);
}

/** The contestant is bundled as the package is, because it also times a single pass, which is not public. */
function measureOurs(folder: string): Measurements {
  const outfile = join(folder, "contestant.mjs");
  const entryPoints = [join(import.meta.dirname, "..", "fitting", "contestant.ts")];
  buildSync({ entryPoints, outfile, bundle: true, format: "esm", platform: "node" });
  return JSON.parse(runProgram(process.execPath, [outfile, folder]).output);
}

function formatTime(milliseconds?: number): string {
  return milliseconds?.toFixed(milliseconds < 10 ? 2 : 0) ?? "";
}

function ratioOf({ seconds, isBound }: Race, ours: Measurements): Ratio {
  return { value: (1000 * seconds) / ours.milliseconds, isBound };
}

function formatRatio({ value, isBound }: Ratio): string {
  return `${isBound ? "> " : ""}${value.toFixed(1)}×`;
}

function describeRace(race: Race | undefined, ours: Measurements): string[] {
  if (!race) return ["", "", "", ""];
  const time = formatTime(1000 * race.seconds);
  const peer = race.isBound ? [`${race.peer}, stopped`, `> ${time}`] : [race.peer, time];
  return [race.gap.toExponential(0), ...peer, formatRatio(ratioOf(race, ours))];
}

function describeEffort(ours: Measurements, race: Race | undefined): (string | number)[] {
  const megabytes = [ours.growthBytes, ours.peakBytes, race?.peakBytes].map((bytes) =>
    bytes === undefined ? "" : (bytes / 1e6).toFixed(0),
  );
  const times = [ours.passMilliseconds, ours.readMilliseconds].map(formatTime);
  return [ours.passes, ...times, ours.peakMatrices.toFixed(2), ...megabytes];
}
