import { once } from "node:events";
import { chmodSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder, thermologit } from "../support/command.js";
import { folderWith, STROKES, startStudio, THREE_DISCS } from "./support.js";

const READING =
  "folder status images image thumbnail photo frame labels rois mask results changes download report".split(
    " ",
  );
const WRITING =
  "edit classes/add setting roi share-rois attach detach outline doubtful download-weights measure cancel listen".split(
    " ",
  );

/** `fetch` would tidy the path and refuse to set `Host`. Every request goes to the test's own server. */
async function statusOf({ port }, path, headers = {}, body = undefined) {
  const sent = request({ host: "127.0.0.1", port, path, headers, method: body ? "POST" : "GET" }).end(body);
  const [response] = await once(sent, "response");
  response.destroy();
  return response.statusCode;
}

test("only the studio's own page, with this run's token, gets data or writes", async () => {
  const folder = folderWith(THREE_DISCS);
  const [studio, other] = await Promise.all([startStudio([folder]), startStudio([folder])]);
  const { port, token } = studio;
  expect(studio.address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{32}$/);

  const path = `/api/folder?token=${token}`;
  expect(await statusOf(studio, path)).toBe(200);
  expect(
    await statusOf(studio, path, { Host: `localhost:${port}`, Origin: `http://localhost:${port}` }),
  ).toBe(200);
  for (const headers of [
    { Host: `example.test:${port}` },
    { Host: `localhost.example.test:${port}` },
    { Origin: "http://example.test" },
    { Origin: `http://127.0.0.1:${other.port}` },
    { Origin: "null" },
  ]) {
    expect(await statusOf(studio, path, headers)).toBe(403);
    expect(await statusOf(studio, "/", headers)).toBe(403);
  }

  const edit = JSON.stringify({ id: "1", image: "a.csv", frame: 0, patch: [0, 9, 255, 1] });
  for (const wrong of ["", "token=", `token=${other.token}`, `token=${token}x`]) {
    for (const route of READING) {
      expect(await statusOf(studio, `/api/${route}?${wrong}`)).toBe(401);
    }
    for (const route of WRITING) {
      expect(await statusOf(studio, `/api/${route}?${wrong}`, {}, edit)).toBe(401);
    }
  }
  expect(readdirSync(folder).sort()).toEqual(Object.keys(THREE_DISCS));

  const page = await fetch(`http://127.0.0.1:${port}/`);
  expect(page.headers.get("content-security-policy")).toContain("default-src 'self'");
  expect(await page.text()).not.toContain(token);
});

test("nothing but the listed images can be named, and a bad request changes nothing", async () => {
  const parent = folderWith({ "outside.csv": THREE_DISCS["a.csv"], "inside/a.csv": THREE_DISCS["a.csv"] });
  const studio = await startStudio([join(parent, "inside")]);
  for (const image of ["../outside.csv", join(parent, "outside.csv"), "./a.csv", "constructor"]) {
    expect((await studio.get("frame", { image, frame: 0 })).status).toBe(404);
    expect((await studio.get("thumbnail", { image, frame: 0, palette: "iron" })).status).toBe(404);
    expect((await studio.paint(image, STROKES)).status).toBe(404);
  }
  for (const path of ["/../cli.js", "/%2e%2e/cli.js", "/a.csv"]) {
    expect(await statusOf(studio, `${path}?token=${studio.token}`)).toBe(404);
  }
  expect((await studio.get("download", { file: "../../outside.csv" })).status).toBe(400);
  expect((await studio.paint("a.csv", STROKES, { frame: 3 })).status).toBe(404);
  for (const patch of [[0, 1e9, 255, 1], [-1, 2, 255, 1], "text"]) {
    expect((await studio.paint("a.csv", STROKES, { patch })).status).toBe(400);
  }
  expect((await studio.paint("a.csv", STROKES, { pixels: 12 })).status).toBe(400);
  expect((await studio.set("metadata", "../outside.csv")).status).toBe(400);
  const edit = `/api/edit?token=${studio.token}`;
  expect(await statusOf(studio, edit, {}, "{")).toBe(400);
  expect(await statusOf(studio, edit, { "Content-Length": 2 ** 30 }, "{}")).toBe(413);
  expect(readdirSync(join(parent, "inside"))).toEqual(["a.csv"]);
});

test("the report's address opens the results, and nothing else", async () => {
  const studio = await startStudio([folderWith(THREE_DISCS)]);
  await studio.set("above", 30);
  await studio.measure("none");
  const report = await studio.get("report");
  expect(report.headers.get("content-security-policy")).toMatch(/^sandbox /);
  const [, , key] = new URL(report.url).pathname.split("/");
  expect(await statusOf(studio, `/results/${key}/regions.csv`)).toBe(200);
  expect(await statusOf(studio, `/results/${key}/../a.csv`)).toBe(422);
  expect(await statusOf(studio, `/results/${key}x/regions.csv`)).toBe(401);
  expect(await statusOf(studio, `/api/folder?token=${key}`)).toBe(401);
});

test.skipIf(process.platform === "win32")(
  "links that lead out of the folder are neither read nor written",
  async () => {
    const outside = folderWith({ "private.csv": THREE_DISCS["b.csv"] });
    const folder = folderWith(THREE_DISCS);
    symlinkSync(join(outside, "private.csv"), join(folder, "link.csv"));
    symlinkSync(outside, join(folder, "labels"));
    const studio = await startStudio([folder]);
    expect(await (await studio.get("frame", { image: "link.csv", frame: 0 })).text()).toContain(
      "leads out of the folder",
    );
    expect(await (await studio.paint("a.csv", STROKES)).text()).toContain("leads out of the folder");
    expect(readdirSync(outside)).toEqual(["private.csv"]);
  },
);

test("a missing folder, a file, an empty folder and a port in use each get a message", async () => {
  const folder = folderWith(THREE_DISCS);
  const { port } = await startStudio([folder]);
  for (const [words, message] of [
    [[join(folder, "nowhere")], "no such file or folder"],
    [[join(folder, "a.csv")], "the studio opens a folder"],
    [[temporaryFolder()], "no images here"],
    [[folder, "--port", port], `Port ${port} is in use`],
  ]) {
    const { status, stdout, stderr } = thermologit(["studio", ...words, "--no-open"], { timeout: 60_000 });
    expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
    expect(stderr).toContain(message);
  }
});

test.skipIf(process.platform !== "linux")(
  "the browser is opened at the address, unless --no-open is given",
  async () => {
    const tools = folderWith({ browser: '#!/bin/sh\necho "$1" >> "$0.log"\n' });
    chmodSync(join(tools, "browser"), 0o755);
    const env = { PATH: process.env.PATH, BROWSER: join(tools, "browser") };
    const folder = folderWith(THREE_DISCS);
    await startStudio([folder], { env });
    const { address } = await startStudio([folder], { env, opens: true });
    const log = join(tools, "browser.log");
    await expect
      .poll(() => existsSync(log) && readFileSync(log, "utf8"), { timeout: 30_000 })
      .toBe(`${address}\n`);
  },
);
