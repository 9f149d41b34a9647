import { posix, resolve, sep } from "node:path";
import { InputError } from "../../core/input-error.js";
import { foldName, type InputFile, withoutExtension } from "../inputs/input-names.js";
import { indexBy, type Lookup } from "../lists/index-by.js";
import { LazyList } from "../lists/lazy-list.js";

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
  labelsOf(input: InputFile): Iterable<[frame: number | undefined, label: LabelFile]>;
  /** The names of labels that belong to no input. */
  readonly unmatched: LazyList<string>;
}

/** What a label can be for: a frame, or the whole, of the input with this place in the list. */
interface Spot {
  readonly owner: number;
  readonly frame: number;
}

interface Claim extends Spot {
  readonly rank: number;
  label(): LabelFile;
}

const WHOLE_FILE = -1;
const NOBODY = -1;

/**
 * Pairs labels with images. A label mirrors its image's path below the input folder. Fewer or more of the
 * folders above the image also do, as long as only one image can be meant.
 */
export function matchLabels(inputs: LazyList<InputFile>, labels: LazyList<NamedLabel>): LabelMatches {
  const withStem = indexBy(inputs, ({ stem }) => foldName(stem));
  const { claims, unmatched } = stakeClaims(labels, inputFinder(inputs, withStem));
  const isFirst = (place: number) => place === 0 || !isSameSpot(claims.at(place - 1), claims.at(place));
  for (let place = 1; place < claims.length; place++) {
    const [best, next] = [claims.at(place - 1), claims.at(place)];
    if (isFirst(place - 1) && isSameSpot(best, next) && best.rank === next.rank)
      throw repetition(inputs.at(best.owner), best, next);
  }
  const winners = claims.filter((_, place) => isFirst(place));
  const ownerOf = ({ stem, file }: InputFile) =>
    [...withStem(foldName(stem))].find(({ item }) => item.file === file)?.place ?? NOBODY;
  const firstFrom = (owner: number, frame: number) =>
    winners.countWhile((claim) => (claim.owner - owner || claim.frame - frame) < 0);
  const labelAt = (owner: number, frame: number) => {
    const place = firstFrom(owner, frame);
    return winners
      .slice(place, place + 1)
      .find((claim) => isSameSpot(claim, { owner, frame }))
      ?.label();
  };
  return {
    unmatched,
    labelOf(input, frame) {
      const owner = ownerOf(input);
      return labelAt(owner, frame) ?? labelAt(owner, WHOLE_FILE);
    },
    *labelsOf(input) {
      const owner = ownerOf(input);
      for (let place = firstFrom(owner, WHOLE_FILE); place < winners.length; place++) {
        const claim = winners.at(place);
        if (claim.owner !== owner) return;
        yield [claim.frame === WHOLE_FILE ? undefined : claim.frame, claim.label()];
      }
    },
  };
}

/** The claims come sorted by input and frame, the strongest first. */
function stakeClaims(labels: LazyList<NamedLabel>, find: Finder) {
  const owners = new Int32Array(labels.length).fill(NOBODY);
  const [frames, ranks] = [new Float64Array(labels.length), new Float32Array(labels.length)];
  for (const [place, named] of labels.entries()) {
    const match = findOwner(named, find);
    if (!match) continue;
    owners[place] = match.owner;
    frames[place] = match.frame;
    // A PNG wins, since the studio saves a touched-up polygon as one; between equals, the fuller path.
    ranks[place] = named.label.image === undefined ? match.depth : -1 / match.depth;
  }
  const claims = new LazyList(
    labels.length,
    (place): Claim => ({
      owner: owners[place],
      frame: frames[place],
      rank: ranks[place],
      label: () => labels.at(place).label,
    }),
  );
  return {
    claims: claims
      .sortedByPlace((a, b) => owners[a] - owners[b] || frames[a] - frames[b] || ranks[b] - ranks[a])
      .filter(({ owner }) => owner !== NOBODY),
    unmatched: labels.filter((_, place) => owners[place] === NOBODY).map(({ names }) => names[0]),
  };
}

function isSameSpot(a: Spot, b: Spot): boolean {
  return a.owner === b.owner && a.frame === b.frame;
}

type Finder = (name: string, wholeNameOnly: boolean) => Iterable<{ place: number; item: InputFile }>;

function findOwner({ label, names, shortNames = [] }: NamedLabel, find: Finder) {
  for (const [index, name] of [...names, ...shortNames].entries()) {
    const readings: [string, number][] = [[name, WHOLE_FILE]];
    if (/\/\d+$/.test(name)) readings.push([posix.dirname(name), Number(posix.basename(name))]);
    for (const [ending, frame] of readings) {
      const [first, other] = find(foldName(ending), index >= names.length);
      if (other) throw ambiguity(label, first.item, other.item);
      if (first) return { owner: first.place, frame, depth: ending.split("/").length };
    }
  }
  return undefined;
}

function inputFinder(inputs: LazyList<InputFile>, withStem: Lookup<InputFile>): Finder {
  const byDepth = new Map<number, Lookup<InputFile>>();
  return (name, wholeNameOnly) => {
    const [exact] = withStem(name);
    if (exact || wholeNameOnly) return exact ? [exact] : [];
    const depth = name.split("/").length;
    const withEnding = byDepth.get(depth) ?? indexEndings(inputs, depth);
    byDepth.set(depth, withEnding);
    return withEnding(name);
  };
}

/** Inputs by the last `depth` parts of their paths, with or without the extension. */
function indexEndings(inputs: LazyList<InputFile>, depth: number): Lookup<InputFile> {
  const endingOf = ({ path }: InputFile) => foldName(resolve(path).split(sep).slice(-depth).join("/"));
  const withEnding = indexBy(inputs, endingOf);
  const withBareEnding = indexBy(inputs, (input) => withoutExtension(endingOf(input)));
  return function* (name) {
    yield* withEnding(name);
    for (const match of withBareEnding(name)) if (endingOf(match.item) !== name) yield match;
  };
}

function repetition(input: InputFile, first: Claim, second: Claim): InputError {
  return new InputError("repeated-label", {
    at: { file: input.path },
    problem: `it has labels twice, in ${first.label().path} and in ${second.label().path}`,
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
