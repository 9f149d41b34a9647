import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";

const BOTTOM_UP =
  "core kernels io logistic score table thermal labels regions pretrained segment plot batch studio cli".split(
    " ",
  );
const MAY_USE_NODE =
  /^src\/(cli\/|batch\/|studio\/(?!page\/)|kernels\/(thread-launcher|copy)|io\/codecs\/compression|pretrained\/onnx\/)/;

const sources = globSync("src/*/**/*.{ts,tsx}", { ignore: "**/generated/**" }).map((path) => ({
  path,
  text: readFileSync(path, "utf8"),
}));
const layerOf = (path) => BOTTOM_UP.indexOf(path.split("/")[1]);
const withoutExtension = (path) => path.replace(/\.(tsx?|js)$/, "");

/** Types count too: a circle of them still means that neither file can be understood first. */
const imports = sources.flatMap(({ path, text }) =>
  Array.from(text.matchAll(/(?:from |import ?\(?)"(\.[^"]+)"/g), ([statement, target]) => ({
    path,
    target: posix.join(posix.dirname(path), target),
    isLazy: statement.includes("("),
  })),
);

test("every folder is a known layer", () => {
  expect(sources.filter(({ path }) => layerOf(path) < 0).map(({ path }) => path)).toEqual([]);
});

test("a layer imports only from itself and the layers below it", () => {
  expect(imports.length).toBeGreaterThan(0);
  expect(imports.filter(({ path, target }) => layerOf(target) > layerOf(path))).toEqual([]);
});

test("no imports run in a circle", () => {
  const circles = [];
  const done = new Set();
  const visit = (file, trail) => {
    if (trail.includes(file)) circles.push([...trail.slice(trail.indexOf(file)), file].join(" > "));
    if (done.has(file)) return;
    done.add(file);
    for (const { path, target, isLazy } of imports) {
      if (!isLazy && withoutExtension(path) === file) visit(withoutExtension(target), [...trail, file]);
    }
  };
  for (const { path } of sources) visit(withoutExtension(path), []);
  expect(circles).toEqual([]);
});

test("below the batch layer, only threads, copies, zlib and the networks' runtime look for Node", () => {
  const users = sources.filter(({ text }) => text.includes('"node:')).map(({ path }) => path);
  expect(users.filter((path) => !MAY_USE_NODE.test(path))).toEqual([]);
});
