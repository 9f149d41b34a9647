import { existsSync, statSync } from "node:fs";
import { type Stamp, stampOf } from "../files/stamps.js";
import type { InputFile } from "./input-names.js";

/** Part `index` of `count`, from 1. */
export interface Shard {
  readonly index: number;
  readonly count: number;
}

/** Only these are dealt out by the frame: to learn how many frames any file has, each shard would have to open all. */
const VIDEO = /\.(seq|csq)$/i;
const FRAMES_A_TURN = 16;

/** Whether a shard has to open this input. `order` is the input's place in the list, from 0. */
export function opensInput(shard: Shard | undefined, input: InputFile, order: number): boolean {
  return VIDEO.test(input.file) || ownsFrame(shard, input, order, 0);
}

/** Files are dealt out in turn, like cards, so that each shard gets its share of the slow ones. */
export function ownsFrame(shard: Shard | undefined, input: InputFile, order: number, frame: number): boolean {
  if (!shard) return true;
  const turn = VIDEO.test(input.file) ? Math.floor(frame / FRAMES_A_TURN) : 0;
  return (order + turn) % shard.count === shard.index - 1;
}

/** Equal for shards that dealt from the same list, even if each machine has its own copy of the files. */
export function stampOfInputs(inputs: readonly InputFile[]): Stamp {
  return stampOf(inputs.map(({ file, path }) => `${file}\0${existsSync(path) && statSync(path).size}\0`));
}
