import { decodeInstances, encodeInstances } from "../../labels/index.js";
import { numberOverlay } from "../../plot/overlay/render.js";
import type { Region } from "../../regions/index.js";
import type { Outputs } from "../files/journal.js";
import { readOutput, stage } from "../files/output-folder.js";
import type { Stamp } from "../files/stamps.js";
import type { FrameResult } from "./entries.js";
import { instanceFiles, UNNUMBERED } from "./result-layout.js";

/** Gives the function that stages a frame's overlay and instance maps with the final numbers of its parts. */
export function pictureNumberer(folder: string): (result: FrameResult) => Outputs {
  return (result) => {
    const { name, regions } = result;
    const outputs: Record<string, Stamp> = {};
    const redo = (file: string, withNumbers: (png: Uint8Array) => Uint8Array) => {
      const source = `${UNNUMBERED}/${file}`;
      if (source in result.outputs)
        outputs[file] = stage(folder, file, withNumbers(readOutput(folder, source)));
    };
    redo(`overlays/${name}.png`, (png) => numberOverlay(png, result, regions));
    for (const [file, members] of instanceFiles(name, regions))
      redo(file, (png) =>
        renumberInstances(
          png,
          members.map((place) => regions[place]),
        ),
      );
    return outputs;
  };
}

function renumberInstances(png: Uint8Array, regions: readonly Region[]): Uint8Array {
  const finalOf: number[] = [];
  for (const { part = 0, partInFrame = part } of regions) finalOf[partInFrame] = part;
  if (regions.every(({ partInFrame }) => partInFrame === undefined)) return png;
  const { width, height, objects = [] } = decodeInstances(png);
  return encodeInstances({
    width,
    height,
    objects: new Uint32Array(objects).map((number) => finalOf[number] ?? 0),
  });
}
