import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { encodeFrameTiff, encodeLabels, simulateScenes } from "../../src/index.js";
import { COMMAND, temporaryFolder } from "../support/command.js";

const inShell = (script, cwd) =>
  spawnSync("bash", ["-c", `thermologit() { "$NODE" "$COMMAND" "$@"; }; ${script}`], {
    cwd,
    encoding: "utf8",
    env: { ...process.env, NODE: process.execPath, COMMAND },
  });

function withTable() {
  const folder = temporaryFolder();
  writeFileSync(join(folder, "t.csv"), "x,y\n0,0\n0,0\n0,0\n0,1\n1,0\n1,1\n1,1\n1,1\n");
  return folder;
}

describe.runIf(process.platform === "linux")("on a cluster's node", () => {
  test("a full disk behind standard output gets a message", () => {
    const { status, stderr } = inShell("thermologit fit t.csv --target y > /dev/full", withTable());
    expect([status, stderr.split("\n")[0]]).toEqual([
      1,
      "Standard output could not be written: the disk is full.",
    ]);
  });

  test("with 8 GB of addresses, a table is fitted, and a fault keeps its exit code", () => {
    const folder = withTable();
    const { stdout } = inShell("ulimit -v 8000000; cat t.csv | thermologit fit - --target y --json", folder);
    expect(JSON.parse(stdout).terms[1].estimate).toBeCloseTo(Math.log(9), 8);
    expect(inShell("ulimit -v 8000000; thermologit fit t.csv --target z", folder).status).toBe(1);
  });

  test("with 8 GB of addresses, a model is trained, and a folder gives the table that it gives without a limit", () => {
    const folder = temporaryFolder();
    inShell("mkdir images labels", folder);
    for (const [i, { name, frame, labels }] of simulateScenes(40, { width: 96 }).entries()) {
      writeFileSync(join(folder, "images", `${name}.tif`), encodeFrameTiff(frame));
      if (i < 3) writeFileSync(join(folder, "labels", `${name}.png`), encodeLabels(labels));
    }
    const { status, stderr } = inShell(
      `set -e
      (ulimit -v 8000000
        thermologit train images --labels labels --quick --out model.json
        thermologit segment images --model model.json --out limited)
      thermologit segment images --model model.json --out free`,
      folder,
    );
    expect(status, stderr).toBe(0);
    const [limited, free] = ["limited", "free"].map((out) =>
      readFileSync(join(folder, out, "regions.csv"), "utf8"),
    );
    expect(limited.trim().split("\n")).toHaveLength(41);
    expect(limited).toBe(free);
  });
});
