import { existsSync } from "node:fs";
import { foreignFileError } from "../../batch/files/file-errors.js";
import { type Stamp, stampOf } from "../../batch/files/stamps.js";
import { sortedByName } from "../../batch/inputs/input-names.js";
import type { LabelFile, LabelIndex } from "../../batch/labels/index.js";
import { inTurn } from "../../batch/workers/in-order.js";
import { type ClassNames, type LabelMap, UNLABELLED } from "../../labels/index.js";
import { applyPatch, patchFits } from "../patch.js";
import { type Edit, type FrameAddress, frameKey, type LabelSummary, type Status } from "../protocol.js";
import type { Clock } from "./clock.js";
import { passInputError } from "./files.js";
import type { Images } from "./images.js";
import { LabelFolder } from "./label-folder.js";
import { Refusal } from "./serve.js";

interface Entry {
  readonly file: LabelFile;
  /** These two are absent if the file cannot be used. */
  readonly summary?: LabelSummary;
  /** Of the class numbers of its pixels. */
  readonly stamp?: Stamp;
}

/** Which frames have labels. The pixels stay on disk, so an edit is always merged with what is really there. */
export class LabelStore {
  readonly #folder: LabelFolder;
  #entries = new Map<string, Entry>();
  #problems: readonly string[] = [];
  /** The last survey. If it failed, as on a faulty `classes.txt`, nothing can be painted. */
  #surveyed?: { readonly imagesStamp: Stamp; readonly index: Promise<LabelIndex> };
  readonly #applied = new Set<string>();
  readonly #queue = inTurn();

  constructor(
    private readonly images: Images,
    private readonly clock: Clock,
  ) {
    this.#folder = new LabelFolder(images);
  }

  get path(): string {
    return this.#folder.path;
  }

  get classes(): ClassNames {
    return this.#folder.legend.classes;
  }

  labelled(): LabelSummary[] {
    return [...this.#entries.values()].flatMap(({ summary }) => (summary?.classes.length ? [summary] : []));
  }

  /** The `most` that were last painted, in the order in which `train` reads them. */
  newest(most: number): LabelSummary[] {
    const newest = this.labelled()
      .sort((a, b) => b.revision - a.revision)
      .slice(0, most);
    return sortedByName(
      newest.sort((a, b) => a.frame - b.frame),
      ({ image }) => image,
    );
  }

  isLabelled(address: FrameAddress): boolean {
    return Boolean(this.#entries.get(frameKey(address))?.summary?.classes.length);
  }

  paintedClasses(): Set<number> {
    return new Set(this.labelled().flatMap(({ classes }) => classes));
  }

  status(): Pick<Status, "classes" | "labelled" | "labelProblems"> {
    return { classes: this.classes, labelled: this.labelled(), labelProblems: this.#problems };
  }

  /** Of all that a model would be trained on, and of nothing else: not the classes' names, nor the files' dates. */
  async trainingStamp(): Promise<Stamp> {
    const parts: string[] = [];
    for (const address of this.labelled()) {
      const frame = await this.images.contentStamp(address).catch(passInputError);
      parts.push(`${frame} ${this.#entries.get(frameKey(address))?.stamp}\n`);
    }
    return stampOf(parts.sort());
  }

  /** Takes in the files as they are now. Those that cannot be used are listed. */
  look(): Promise<unknown> {
    return this.#queue(() => this.#index(this.#folder.anyHasChanged())).catch(passInputError);
  }

  open(address: FrameAddress): Promise<LabelMap> {
    return this.#queue(async () => (await this.#read(address)).labels);
  }

  /** Ends when the edit is on disk. */
  edit(edit: Edit): Promise<void> {
    return this.#queue(async () => {
      if (this.#applied.has(edit.id)) return;
      const { labels: before, path } = await this.#read(edit);
      if (edit.pixels !== before.indexes.length || !patchFits(edit.patch, edit.pixels))
        throw new Refusal(400, `An edit does not fit ${edit.image} as it is now.`);
      const after = { ...before, indexes: before.indexes.slice() };
      applyPatch(after.indexes, edit.patch, this.classes.length);
      if (existsSync(path) && path !== this.#entries.get(frameKey(edit))?.file.path)
        throw foreignFileError(path);
      this.#folder.write(path, before, after);
      this.#entries.set(frameKey(edit), this.#describe(edit, { path }, after));
      this.#applied.add(edit.id);
    });
  }

  changeClasses(change: (classes: ClassNames) => ClassNames): Promise<void> {
    return this.#queue(async () => {
      await this.#index(this.#folder.hasChanged());
      this.#folder.writeClasses(change(this.classes));
      this.clock.revise();
    });
  }

  #index(filesHaveChanged: boolean): Promise<LabelIndex> {
    if (filesHaveChanged || this.#surveyed?.imagesStamp !== this.images.stamp)
      this.#surveyed = { imagesStamp: this.images.stamp, index: this.#survey() };
    return this.#surveyed.index;
  }

  /** Until it ends, the earlier survey stands whole. */
  async #survey(): Promise<LabelIndex> {
    const entries = new Map<string, Entry>();
    const problems: string[] = [];
    try {
      const index = await this.#folder.survey();
      problems.push(...index.notes.filter((note) => !index.legend.notes.includes(note)));
      problems.push(...index.unmatched.map((name) => `${name}: no image has this name.`));
      for (const input of this.images.inputs) {
        for (const [frame, file] of index.labelsOf(input)) {
          const address = { image: input.file, frame: frame ?? 0 };
          try {
            const recording = await this.images.recording(input.file);
            if (frame === undefined ? recording.frames > 1 : frame >= recording.frames)
              problems.push(`${file.path}: its name is not that of one of the frames of ${input.file}.`);
            else
              entries.set(
                frameKey(address),
                this.#describe(address, file, await this.#folder.read(file, recording)),
              );
          } catch (error) {
            problems.push(passInputError(error));
            entries.set(frameKey(address), { file });
          }
        }
      }
      return index;
    } catch (error) {
      problems.push(passInputError(error));
      throw error;
    } finally {
      this.#entries = entries;
      this.#problems = problems;
      this.clock.revise();
    }
  }

  /** A frame's labels as they are on disk now, and the PNG that an edit goes to. */
  async #read(address: FrameAddress): Promise<{ labels: LabelMap; path: string }> {
    const recording = await this.images.recording(address.image);
    const { width, height, frames } = recording;
    if (address.frame >= frames) throw new Refusal(404, `${address.image} has no frame ${address.frame}.`);
    const pathIn = (index: LabelIndex) =>
      index.paintPathOf(this.images.input(address.image), address.frame, frames);
    const lastPath = pathIn(await this.#index(this.#folder.hasChanged()));
    const path = pathIn(await this.#index(this.#folder.hasChanged(lastPath)));
    const file = this.#entries.get(frameKey(address))?.file;
    if (file && existsSync(file.path)) return { labels: await this.#folder.read(file, recording), path };
    return { labels: { width, height, indexes: new Uint8Array(width * height).fill(UNLABELLED) }, path };
  }

  #describe({ image, frame }: FrameAddress, file: LabelFile, { indexes }: LabelMap): Entry {
    const stamp = stampOf(indexes);
    const earlier = this.#entries.get(frameKey({ image, frame }));
    if (earlier?.stamp === stamp) return { ...earlier, file };
    const classes = [...this.classes.keys()].filter((index) => indexes.includes(index));
    const complete = !indexes.includes(UNLABELLED);
    return { file, stamp, summary: { image, frame, revision: this.clock.revise(), classes, complete } };
  }
}
