import { posix, resolve, sep } from "node:path";
import { InputError } from "../../core/input-error.js";
import type { PackedLabels } from "../../labels/packed-labels.js";
import { type Fault, faultOf } from "../files/file-errors.js";
import { foldName, type InputFile, withoutExtension } from "../inputs/input-names.js";

/** Where one image's labels or drawn regions are, as plain data. */
export interface LabelFile {
  readonly path: string;
  /** Which image of a LabelMe or COCO file. */
  readonly image?: number;
  /** Why they cannot be used. Reading them throws this, so it costs no other image. */
  readonly fault?: Fault;
  /** A mask as it was decoded to find the folder's classes, and its `fileVersion` then. */
  decoded?: { readonly version: string; readonly packed: PackedLabels };
}

export interface NamedLabel {
  readonly label: LabelFile;
  /** What it may be called: an image's path, or the end of one, with or without the extension. Best first. */
  readonly names: readonly string[];
  /** Guesses, which count only if they are an input's whole name. */
  readonly wholeNames?: readonly string[];
  /** Of two labels for one frame the higher rank wins, and then the one that names more of the path. */
  readonly rank: number;
}

export interface LabelMatches {
  /** The labels of one frame: its own, or else those of its whole file. */
  labelOf(input: InputFile, frame: number): LabelFile | undefined;
  /** An input's labels by frame. Those for the whole file are under `undefined`. */
  labelsOf(input: InputFile): [frame: number | undefined, label: LabelFile][];
  /** The names of labels that belong to no input. */
  readonly unmatched: string[];
}

interface Claim {
  readonly label: LabelFile;
  readonly strength: number;
}

/**
 * Pairs labels with images. A label mirrors its image's path below the input folder. Fewer or more of the
 * folders above the image also do, as long as only one image can be meant.
 */
export function matchLabels(inputs: readonly InputFile[], labels: readonly NamedLabel[]): LabelMatches {
  const find = inputFinder(inputs);
  const claims = new Map<string, Map<number | undefined, Claim[]>>();
  const unmatched: string[] = [];
  for (const named of labels) {
    const match = findOwners(named, find);
    if (!match) {
      unmatched.push(named.names[0] ?? named.wholeNames?.[0]);
      continue;
    }
    for (const { file } of match.owners) {
      const byFrame = claims.get(file) ?? new Map<number | undefined, Claim[]>();
      claims.set(file, byFrame.set(match.frame, [...(byFrame.get(match.frame) ?? []), match]));
    }
  }
  return {
    unmatched,
    labelOf(input, frame) {
      const rivals = claims.get(input.file)?.get(frame) ?? claims.get(input.file)?.get(undefined);
      return rivals && strongest(input, rivals);
    },
    labelsOf: (input) =>
      [...(claims.get(input.file) ?? [])]
        .sort(([a = -1], [b = -1]) => a - b)
        .map(([frame, rivals]) => [frame, strongest(input, rivals)]),
  };
}

export function oneForAll(label: LabelFile): LabelMatches {
  return { unmatched: [], labelOf: () => label, labelsOf: () => [[undefined, label]] };
}

function findOwners({ label, names, wholeNames = [], rank }: NamedLabel, find: InputFinder) {
  for (const [index, name] of [...names, ...wholeNames].entries()) {
    const readings: [ending: string, frame?: number][] = [[name]];
    if (/\/\d+$/.test(name)) readings.push([posix.dirname(name), Number(posix.basename(name))]);
    for (const [ending, frame] of readings) {
      const owners = find(ending, index >= names.length);
      // An ambiguous label yields to any other that an image has.
      if (owners.length > 1) return { owners, frame, label: ambiguous(label, owners), strength: -1 };
      if (owners.length > 0)
        return { owners, frame, label, strength: rank + 1 - 1 / ending.split("/").length };
    }
  }
  return undefined;
}

function strongest(input: InputFile, claims: readonly Claim[]): LabelFile {
  const [best, next] = claims.toSorted((a, b) => b.strength - a.strength);
  if (best.label.fault || best.strength !== next?.strength) return best.label;
  const error = new InputError("repeated-label", {
    at: { file: input.path },
    problem: `it has labels twice, in ${best.label.path} and in ${next.label.path}`,
    remedy: "Remove one of the two.",
  });
  return { path: best.label.path, fault: faultOf(error) };
}

function ambiguous({ path }: LabelFile, [first, second]: readonly InputFile[]): LabelFile {
  const error = new InputError("ambiguous-label", {
    at: { file: path },
    problem: `these labels could belong to ${first.file} or to ${second.file}`,
    remedy: `Name them after the image's path below its input folder: ${first.stem} or ${second.stem}, with the labels' own extension.`,
  });
  return { path, fault: faultOf(error) };
}

export type InputFinder = (name: string, wholeNameOnly?: boolean) => readonly InputFile[];

/** Finds the input that has a name as its stem, or else all whose paths end in it, with or without the extension. */
export function inputFinder(inputs: readonly InputFile[]): InputFinder {
  const byStem = new Map(inputs.map((input) => [foldName(input.stem), input]));
  const byDepth: Map<string, InputFile[]>[] = [];
  return (given, wholeNameOnly) => {
    const name = foldName(given);
    const exact = byStem.get(name);
    if (exact || wholeNameOnly) return exact ? [exact] : [];
    const depth = name.split("/").length;
    byDepth[depth] ??= byEnding(inputs, depth);
    return byDepth[depth].get(name) ?? [];
  };
}

function byEnding(inputs: readonly InputFile[], depth: number): Map<string, InputFile[]> {
  const found = new Map<string, InputFile[]>();
  for (const input of inputs) {
    const ending = foldName(resolve(input.path).split(sep).slice(-depth).join("/"));
    for (const name of new Set([ending, withoutExtension(ending)]))
      if (!found.get(name)?.push(input)) found.set(name, [input]);
  }
  return found;
}
