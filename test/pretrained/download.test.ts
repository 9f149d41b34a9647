import { execFile } from "node:child_process";
import { hash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { globSync } from "tinyglobby";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { download } from "../../src/batch/weights/download.js";
import { findWeights } from "../../src/batch/weights/folder.js";
import { hasWeights, openBackbone } from "../../src/batch/weights/index.js";
import { WEIGHTS } from "../../src/pretrained/index.js";
import { COMMAND, temporaryFolder } from "../support/command.js";
import { describeNetwork } from "./weights.js";

const BYTES = randomBytes(300_000);
const FILE = {
  title: "Tiny",
  repository: "maker/tiny",
  bytes: BYTES.length,
  sha256: hash("sha256", BYTES),
  licence: "MIT",
};

afterEach(() => vi.unstubAllEnvs());

/** Stands in for huggingface.co until the test ends. */
async function startHub(respond) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    respond(response, request);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${server.address().port}/`);
  vi.stubEnv("HF_HUB_OFFLINE", "");
  return { requests, server };
}

const filesIn = (cwd) => globSync("**", { cwd, dot: true });

function writeSparse(path, bytes) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, "");
  truncateSync(path, bytes);
}

test("weights are fetched once, through a redirect, with notice and progress", async () => {
  const { requests } = await startHub((response, { url }) =>
    url === "/store" ? response.end(BYTES) : response.writeHead(302, { location: "/store" }).end(),
  );
  const options = { models: temporaryFolder(), onStart: vi.fn(), onProgress: vi.fn() };
  const path = await download(FILE, options);
  expect(await download(FILE, options)).toBe(path);
  expect(readFileSync(path).equals(BYTES)).toBe(true);
  expect(requests).toEqual(["/maker/tiny/resolve/main/model.safetensors", "/store"]);
  expect(options.onStart).toHaveBeenCalledOnce();
  expect(options.onProgress).toHaveBeenLastCalledWith(BYTES.length, BYTES.length);
  expect(filesIn(options.models)).toEqual(["maker/tiny/model.safetensors"]);
});

const begin = (response) => response.writeHead(200, { "content-length": BYTES.length });

test.each([
  [
    "is cut",
    (response) => begin(response).write(BYTES.subarray(0, 999), () => response.destroy()),
    "connection failed",
  ],
  ["ends early", (response) => response.end(BYTES.subarray(0, 999)), "999 bytes"],
  ["has other bytes", (response) => response.end(BYTES.toReversed()), "SHA-256"],
  ["is too long", (response) => response.end(Buffer.concat([BYTES, BYTES])), "more than"],
  ["stalls", (response) => begin(response).write(BYTES.subarray(0, 999)), "nothing came"],
  ["never starts", () => {}, "nothing came"],
  ["is refused", (response) => response.writeHead(403).end(), "403"],
])("a download that %s leaves nothing, and the next one succeeds", async (name, fail, reason) => {
  const { requests } = await startHub((response) =>
    requests.length === 1 ? fail(response) : response.end(BYTES),
  );
  const models = temporaryFolder();
  vi.stubEnv("HF_HUB_DOWNLOAD_TIMEOUT", /stalls|never/.test(name) ? "0.5" : "60");
  await expect(download(FILE, { models })).rejects.toMatchObject({
    code: "download-failed",
    message: expect.stringContaining(reason),
  });
  expect(filesIn(models)).toEqual([]);
  vi.stubEnv("HF_HUB_DOWNLOAD_TIMEOUT", "60");
  expect(readFileSync(await download(FILE, { models })).equals(BYTES)).toBe(true);
});

test("a closed port, HF_HUB_OFFLINE and a cancelled download each end at once", async () => {
  const stop = new AbortController();
  const { requests, server } = await startHub(() => stop.abort());
  const models = temporaryFolder();
  await expect(download(FILE, { models, signal: stop.signal })).rejects.toMatchObject({ name: "AbortError" });
  vi.stubEnv("HF_HUB_OFFLINE", "1");
  await expect(download(FILE, { models })).rejects.toThrow("HF_HUB_OFFLINE");
  expect(requests).toHaveLength(1);
  vi.stubEnv("HF_HUB_OFFLINE", "");
  server.closeAllConnections();
  await once(server.close(), "close");
  await expect(download(FILE, { models })).rejects.toThrow("connection failed");
});

test("a stored file that was cut short is fetched again", async () => {
  await startHub((response) => response.end(BYTES));
  const models = temporaryFolder();
  writeSparse(join(models, "maker/tiny/model.safetensors"), 999);
  expect(readFileSync(await download(FILE, { models })).equals(BYTES)).toBe(true);
});

test("the library never downloads unasked, and names a damaged file", async () => {
  const { requests } = await startHub((response) => response.end());
  const models = temporaryFolder();
  await expect(openBackbone({ models })).rejects.toMatchObject({ code: "missing-weights" });
  const file = join(models, "model.safetensors");
  writeSparse(file, WEIGHTS.backbone.bytes);
  await expect(openBackbone({ models })).rejects.toMatchObject({ code: "wrong-weights", at: { file } });
  expect(requests).toEqual([]);
});

test("THERMOLOGIT_MODELS may name Hugging Face's own cache", () => {
  const cache = temporaryFolder();
  const repository = join(cache, "hub/models--facebook--dinov2-small");
  writeSparse(join(repository, "blobs/ae1e"), WEIGHTS.backbone.bytes);
  mkdirSync(join(repository, "snapshots/ed25"), { recursive: true });
  symlinkSync("../../blobs/ae1e", join(repository, "snapshots/ed25/model.safetensors"));
  vi.stubEnv("THERMOLOGIT_MODELS", cache);
  expect([hasWeights("backbone"), hasWeights("outliner")]).toEqual([true, false]);
});

describeNetwork("backbone", "thermologit weights", () => {
  test("in two processes at once downloads one copy", async () => {
    const bytes = readFileSync(findWeights(WEIGHTS.backbone, {}));
    const { requests } = await startHub((response) => setTimeout(() => response.end(bytes), 1000));
    const models = temporaryFolder();
    const run = () =>
      promisify(execFile)(process.execPath, [COMMAND, "weights", "backbone", "--models", models]);
    const [first, second] = await Promise.all([run(), run()]);
    expect(first.stderr + second.stderr).toContain("DINOv2-small (88 MB, Apache-2.0 licence)");
    expect(second.stdout).toBe(first.stdout);
    expect(readFileSync(first.stdout.trim()).equals(bytes)).toBe(true);
    expect(requests).toHaveLength(1);
    expect(filesIn(models)).toEqual(["facebook/dinov2-small/model.safetensors"]);
  });
});
