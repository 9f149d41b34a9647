import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";

const BOTTOM_UP =
  "core kernels io logistic score table thermal labels regions pretrained segment plot batch studio cli".split(
    " ",
  );
const MAY_USE_NODE = /^src\/(cli\/|batch\/|studio\/(?!page\/)|kernels\/thread-launcher|io\/codecs\/zlib)/;

const sources = globSync("src/*/**/*.{ts,tsx}").map((path) => ({ path, text: readFileSync(path, "utf8") }));
const layerOf = (path) => BOTTOM_UP.indexOf(path.split("/")[1]);

test("every folder is a known layer", () => {
  expect(sources.filter(({ path }) => layerOf(path) < 0).map(({ path }) => path)).toEqual([]);
});

test("a layer imports only from itself and the layers below it", () => {
  const imports = sources.flatMap(({ path, text }) =>
    Array.from(text.matchAll(/(?:from |import ?\(?)"(\.[^"]+)"/g), ([, target]) => ({
      path,
      target: posix.join(posix.dirname(path), target),
    })),
  );
  expect(imports.length).toBeGreaterThan(0);
  expect(imports.filter(({ path, target }) => layerOf(target) > layerOf(path))).toEqual([]);
});

test("only the command, the batch runner, the studio's server, the thread launcher and zlib use Node", () => {
  const users = sources.filter(({ text }) => text.includes('"node:')).map(({ path }) => path);
  expect(users.filter((path) => !MAY_USE_NODE.test(path))).toEqual([]);
});
