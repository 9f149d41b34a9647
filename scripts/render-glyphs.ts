// Makes src/plot/overlay/glyphs.json: the charts' font, drawn once, so that overlays need no font renderer.
// Run `npx tsx scripts/render-glyphs.ts` after changing the characters or their size.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { initWasm, Resvg } from "@resvg/resvg-wasm";
import { encode } from "fast-png";

const FONT_SIZE = 13;
const [CELL, MARGIN, BASELINE] = [16, 1, 12];
/** Latin with its accents, Greek, Cyrillic, dashes and quotes, an ellipsis and a minus sign. */
const CODE_RANGES = [
  [0x20, 0x7e],
  [0xa1, 0x17e],
  [0x3a3, 0x3ce],
  [0x391, 0x3a1],
  [0x400, 0x45f],
  [0x2013, 0x201d],
  [0x2026, 0x2026],
  [0x2212, 0x2212],
];

const { resolve } = createRequire(import.meta.url);
await initWasm(readFileSync(resolve("@resvg/resvg-wasm/index_bg.wasm")));
const font = readFileSync(resolve("@expo-google-fonts/arimo/400Regular/Arimo_400Regular.ttf"));

function typeset(codes: readonly number[]) {
  const text = codes.map((code) => `&#${code};`).join("");
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${CELL}" height="${CELL}"><text x="${MARGIN}" y="${BASELINE}" font-family="Arimo" font-size="${FONT_SIZE}">${text}</text></svg>`;
  return new Resvg(svg, { font: { fontBuffers: [font] } });
}

const codes = CODE_RANGES.flatMap(([first, last]) =>
  Array.from({ length: last - first + 1 }, (_, i) => first + i),
);
const bar = "|".charCodeAt(0);
const widthOf = (line: number[]) => typeset(line).getBBox()?.width ?? 0;
const advances = codes.map((code) => Math.round(widthOf([bar, code, bar]) - widthOf([bar, bar])));
// Sixteen levels of coverage are all that the overlays' palette has room for.
const coverage = codes.flatMap((code) =>
  Array.from(typeset([code]).render().pixels)
    .filter((_, at) => at % 4 === 3)
    .map((alpha) => Math.round(alpha / 17)),
);
const png = encode({
  width: CELL,
  height: CELL * codes.length,
  channels: 1,
  data: Uint8Array.from(coverage),
});
const glyphs = {
  cell: CELL,
  margin: MARGIN,
  characters: String.fromCharCode(...codes),
  advances: advances.map((advance) => advance.toString(36)).join(""),
  coverage: Buffer.from(png).toString("base64"),
};
writeFileSync("src/plot/overlay/glyphs.json", `${JSON.stringify(glyphs, null, 2)}\n`);
