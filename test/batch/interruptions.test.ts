import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openOutputFolder } from "../../src/batch/files/output-folder.js";
import { withFolderLock } from "../../src/batch/results/folder-lock.js";
import { COMMAND, thermologit } from "../support/command.js";
import { folderWith, npy, readCsv, snapshot, square, stills, writeFiles } from "./study.js";

const WORDS = ["segment", "study", "--only", "masks,table", "--unit", "celsius", "--out", "out"];
const video = npy(...Array.from({ length: 20 }, (_, i) => square(40 + i)));
const study = () => folderWith({ ...stills(20), "study/video.npy": video });

let reference: object;
function unbroken() {
  if (!reference) {
    const cwd = study();
    expect(thermologit([...WORDS, "--workers", "1"], { cwd }).status).toBe(0);
    const means = readCsv(cwd, "out", "regions.csv").map(({ mean }) => mean);
    expect([means.length, ...means.slice(0, 2), ...means.slice(-2)]).toEqual([40, 30, 30.5, 58, 59]);
    reference = snapshot(join(cwd, "out"));
  }
  return reference;
}

/** An environment in which every thread runs `fault` just before it stages a file whose name has `part`. */
function faultAt(cwd, part, fault) {
  writeFiles(cwd, {
    "fault.cjs": `const fs = require("node:fs"), crypto = require("node:crypto"), { hash } = crypto;
      const inWorker = !require("node:worker_threads").isMainThread;
      crypto.hash = (kind, name) => { if (inWorker && name.includes("${part}")) { ${fault} } return hash(kind, name); };
      require("node:module").syncBuiltinESMExports();`,
  });
  return { cwd, env: { ...process.env, NODE_OPTIONS: "--require ./fault.cjs" } };
}

function expectResumes(cwd) {
  expect(existsSync(join(cwd, "out", "regions.csv"))).toBe(false);
  const resumed = thermologit([...WORDS, "--workers", "3"], { cwd });
  expect(resumed.stdout).toMatch(/40 frames segmented \(\d+ already done\)/);
  expect(snapshot(join(cwd, "out"))).toEqual(unbroken());
}

test("after kill -9 the same command resumes, with the results of an unbroken run on other workers", () => {
  const cwd = study();
  expect(thermologit(WORDS, faultAt(cwd, "000010", 'process.kill(process.pid, "SIGKILL")')).status).not.toBe(
    0,
  );
  expectResumes(cwd);
});

test("a full disk stops the run with a message, and it resumes", () => {
  const cwd = study();
  const full = thermologit(
    WORDS,
    faultAt(cwd, "000010", 'throw Object.assign(new Error(), { code: "ENOSPC" })'),
  );
  expect([full.status, full.stderr]).toEqual([
    1,
    expect.stringMatching(/^out.*000010.png: there is no room.*\nFree some space.*\n$/),
  ]);
  expectResumes(cwd);
});

test.skipIf(process.platform === "win32")("a limit on the size of files gets a message too", () => {
  const cwd = study();
  const words = ["-c", 'ulimit -f 4; exec "$@"', "sh", process.execPath, COMMAND, ...WORDS];
  const { status, stderr } = spawnSync("sh", words, { cwd, encoding: "utf8" });
  expect([status, stderr]).toEqual([1, expect.stringContaining("larger than is allowed")]);
  expect(thermologit(WORDS, { cwd }).status).toBe(0);
  expect(snapshot(join(cwd, "out"))).toEqual(unbroken());
});

// Windows has no signal that one process can send and another handle.
test.skipIf(process.platform === "win32")("Ctrl-C stops the run with code 130, and it resumes", async () => {
  const cwd = study();
  const hang =
    'process.kill(process.pid, "SIGINT"); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)';
  const child = spawn(process.execPath, [COMMAND, ...WORDS], {
    ...faultAt(cwd, "000010", hang),
    stdio: "ignore",
  });
  expect(await once(child, "exit")).toEqual([130, null]);
  expectResumes(cwd);
});

test("a dead worker is replaced, and only a file that keeps killing workers fails", () => {
  const cwd = study();
  const diesOnce = 'if (!fs.existsSync("died")) { fs.writeFileSync("died", "once"); process.exit(1); }';
  expect(thermologit(WORDS, faultAt(cwd, "000010", diesOnce)).status).toBe(0);
  expect(readFileSync(join(cwd, "died"), "utf8")).toBe("once");
  expect(snapshot(join(cwd, "out"))).toEqual(unbroken());

  writeFiles(cwd, { "study/poison.npy": npy(square(30)) });
  const poisoned = thermologit(WORDS, faultAt(cwd, "poison", "process.exit(1)"));
  expect([poisoned.status, readCsv(cwd, "out", "regions.csv").length]).toEqual([1, 40]);
  expect(poisoned.stderr).toContain("Failed: poison.npy");
});

test("a folder has one writer at a time", async () => {
  const { path } = openOutputFolder(folderWith({}));
  await withFolderLock(path, () =>
    expect(withFolderLock(path, async () => {})).rejects.toMatchObject({ code: "folder-busy" }),
  );
  expect(await withFolderLock(path, async () => "free")).toBe("free");
});
