import { posix, resolve, sep } from "node:path";
import { InputError } from "../../core/input-error.js";
import { foldName, type InputFile, withoutExtension } from "../inputs/input-names.js";

/** One image's labels: a PNG, or an image in a LabelMe or COCO file. */
export interface LabelFile {
  readonly path: string;
  /** Which image of an annotation file. Absent for a PNG. */
  readonly image?: number;
}

export interface NamedLabel {
  readonly label: LabelFile;
  /** What it may be called: an image's path, or the end of one, with or without the extension. Best first. */
  readonly names: readonly string[];
  /** Guesses, which count only if they are an input's whole name. */
  readonly shortNames?: readonly string[];
}

export interface LabelMatches {
  /** The labels of one frame: its own, or else those of its whole file. */
  labelOf(input: InputFile, frame: number): LabelFile | undefined;
  /** An input's labels by frame. Those for the whole file are under `undefined`. */
  labelsOf(input: InputFile): [frame: number | undefined, label: LabelFile][];
  /** The names of labels that belong to no input. */
  readonly unmatched: readonly string[];
}

interface Claim {
  readonly label: LabelFile;
  readonly rank: number;
}

/**
 * Pairs labels with images. A label mirrors its image's path below the input folder. Fewer or more of the
 * folders above the image also do, as long as only one image can be meant.
 */
export function matchLabels(inputs: readonly InputFile[], labels: Iterable<NamedLabel>): LabelMatches {
  const find = inputFinder(inputs);
  const whole = new Map<string, Claim>();
  const byFrame = new Map<string, Map<number, Claim>>();
  const unmatched: string[] = [];
  for (const named of labels) {
    const match = findOwner(named, find);
    if (!match) {
      unmatched.push(named.names[0]);
      continue;
    }
    const { input, frame, depth } = match;
    // A PNG wins, since the studio saves a touched-up polygon as one; between equals, the fuller path.
    const claim = { label: named.label, rank: named.label.image === undefined ? depth : -1 / depth };
    if (frame === undefined) {
      whole.set(input.file, stronger(claim, whole.get(input.file), input));
    } else {
      const frames = byFrame.get(input.file) ?? new Map<number, Claim>();
      byFrame.set(input.file, frames.set(frame, stronger(claim, frames.get(frame), input)));
    }
  }
  return {
    unmatched,
    labelOf: ({ file }, frame) => (byFrame.get(file)?.get(frame) ?? whole.get(file))?.label,
    labelsOf({ file }) {
      const frames = [...(byFrame.get(file) ?? [])].sort(([a], [b]) => a - b);
      const claims = [[undefined, whole.get(file)] as const, ...frames];
      return claims.flatMap(([frame, claim]) => (claim ? [[frame, claim.label]] : []));
    },
  };
}

type Finder = (name: string, wholeNameOnly: boolean) => readonly InputFile[];

function findOwner({ label, names, shortNames = [] }: NamedLabel, find: Finder) {
  for (const [index, name] of [...names, ...shortNames].entries()) {
    const readings: [string, number?][] = [[name]];
    if (/\/\d+$/.test(name)) readings.push([posix.dirname(name), Number(posix.basename(name))]);
    for (const [ending, frame] of readings) {
      const [input, other] = find(foldName(ending), index >= names.length);
      if (other) throw ambiguity(label, input, other);
      if (input) return { input, frame, depth: ending.split("/").length };
    }
  }
  return undefined;
}

function inputFinder(inputs: readonly InputFile[]): Finder {
  const byStem = new Map(inputs.map((input) => [foldName(input.stem), input]));
  const byDepth = new Map<number, Map<string, InputFile[]>>();
  return (name, wholeNameOnly) => {
    const exact = byStem.get(name);
    if (exact || wholeNameOnly) return exact ? [exact] : [];
    const depth = name.split("/").length;
    const endings = byDepth.get(depth) ?? indexEndings(inputs, depth);
    byDepth.set(depth, endings);
    return endings.get(name) ?? [];
  };
}

/** Inputs by the last `depth` parts of their paths. Two are kept for each, which is enough to refuse it. */
function indexEndings(inputs: readonly InputFile[], depth: number): Map<string, InputFile[]> {
  const endings = new Map<string, InputFile[]>();
  for (const input of inputs) {
    const ending = foldName(resolve(input.path).split(sep).slice(-depth).join("/"));
    for (const name of new Set([ending, withoutExtension(ending)])) {
      endings.set(name, [...(endings.get(name)?.slice(0, 1) ?? []), input]);
    }
  }
  return endings;
}

function stronger(claim: Claim, earlier: Claim | undefined, input: InputFile): Claim {
  if (earlier?.rank !== claim.rank) return earlier && earlier.rank > claim.rank ? earlier : claim;
  throw new InputError("repeated-label", {
    at: { file: input.path },
    problem: `it has labels twice, in ${earlier.label.path} and in ${claim.label.path}`,
    remedy: "Remove one of the two.",
  });
}

function ambiguity(label: LabelFile, first: InputFile, second: InputFile): InputError {
  return new InputError("ambiguous-label", {
    at: { file: label.path },
    problem: `these labels could belong to ${first.file} or to ${second.file}`,
    remedy: `Name them after the image's path below its input folder: ${first.stem} or ${second.stem}, with the labels' own extension.`,
  });
}
