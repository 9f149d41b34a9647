import { existsSync } from "node:fs";
import { join } from "node:path";
import { inTurn } from "../../batch/in-order.js";
import { frameName } from "../../batch/inputs/input-names.js";
import type { LabelFile } from "../../batch/labels/match-labels.js";
import { foreignFileError } from "../../batch/output-file.js";
import { fileVersion, type Stamp, stampOf } from "../../batch/stamps.js";
import { type ClassNames, type LabelMap, UNLABELLED } from "../../labels/index.js";
import { applyPatch, patchFits } from "../patch.js";
import { type Edit, type FrameAddress, frameKey, type LabelSummary, type Status } from "../protocol.js";
import { passInputError } from "./files.js";
import type { Images } from "./images.js";
import { LabelFolder } from "./label-folder.js";
import { Refusal } from "./serve.js";

interface Entry {
  readonly file: LabelFile;
  readonly version?: string;
  /** Absent if the file cannot be used. */
  readonly summary?: LabelSummary;
  readonly problem?: string;
}

/** Which frames have labels. The pixels stay on disk, so an edit is always merged with what is really there. */
export class LabelStore {
  readonly #folder: LabelFolder;
  readonly #entries = new Map<string, Entry>();
  /** Those that belong to no one frame. */
  #problems: string[] = [];
  readonly #applied = new Set<string>();
  readonly #queue = inTurn();
  /** Changes whenever labels or classes do. */
  revision: number;

  private constructor(
    private readonly images: Images,
    private readonly nextVersion: () => number,
  ) {
    this.#folder = new LabelFolder(images.root, images.inputs);
    this.revision = nextVersion();
  }

  /** Labels that cannot be used do not keep the studio from opening: it shows why. */
  static async load(images: Images, nextVersion: () => number): Promise<LabelStore> {
    const store = new LabelStore(images, nextVersion);
    await store.#exclusively(async () => {}).catch(passInputError);
    return store;
  }

  get path(): string {
    return this.#folder.path;
  }

  get classes(): ClassNames {
    return this.#folder.classes;
  }

  labelled(): LabelSummary[] {
    return [...this.#entries.values()].flatMap(({ summary }) => (summary?.classes.length ? [summary] : []));
  }

  summaryOf(address: FrameAddress): LabelSummary | undefined {
    return this.#entries.get(frameKey(address))?.summary;
  }

  paintedClasses(): Set<number> {
    return new Set(this.labelled().flatMap(({ classes }) => classes));
  }

  status(): Pick<Status, "classes" | "labelled" | "revision" | "labelProblems"> {
    const unusable = [...this.#entries.values()].flatMap(({ problem }) => problem ?? []);
    const labelProblems = [...this.#problems, ...unusable];
    return { classes: this.classes, labelled: this.labelled(), revision: this.revision, labelProblems };
  }

  /** Tells one state of these frames' labels from another, also after a restart. */
  stampOf(frames: readonly FrameAddress[]): Stamp {
    return stampOf(
      frames.map((it) => `${frameKey(it)} ${this.#entries.get(frameKey(it))?.version}\n`).sort(),
    );
  }

  open(address: FrameAddress): Promise<LabelMap> {
    return this.#exclusively(async () => (await this.#read(address)).labels);
  }

  /** Ends when the edit is on disk. */
  edit(edit: Edit): Promise<void> {
    return this.#exclusively(async () => {
      if (this.#applied.has(edit.id)) return;
      const { labels: before, path } = await this.#read(edit);
      const isAllowed = (index: number) => index === UNLABELLED || index < this.classes.length;
      if (!patchFits(edit.patch, before.indexes.length, isAllowed)) {
        throw new Refusal(400, `An edit does not fit ${edit.image} or its classes.`);
      }
      const after = { ...before, indexes: before.indexes.slice() };
      applyPatch(after.indexes, edit.patch);
      const isNew = !existsSync(path);
      if (!isNew && path !== this.#entries.get(frameKey(edit))?.file.path) throw foreignFileError(path);
      this.#folder.write(path, before, after);
      if (isNew) this.#folder.checkIsFound(path, this.images.input(edit.image), edit.frame);
      this.#record(edit, { path }, after);
      this.#applied.add(edit.id);
    });
  }

  changeClasses(change: (classes: ClassNames) => ClassNames): Promise<void> {
    return this.#exclusively(async () => {
      this.#folder.writeClasses(change(this.classes));
      this.revision = this.nextVersion();
    });
  }

  #exclusively<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#queue(async () => {
      if (this.#folder.needsSurvey) await this.#survey();
      return work();
    });
  }

  async #survey(): Promise<void> {
    this.#entries.clear();
    this.#problems = [];
    try {
      const index = this.#folder.survey();
      for (const name of index?.unmatched ?? []) this.#problems.push(`${name}: no image has this name.`);
      for (const input of this.images.inputs) {
        for (const [frame, file] of index?.labelsOf(input) ?? []) await this.#admit(input.file, frame, file);
      }
      this.revision = this.nextVersion();
    } catch (error) {
      this.#problems.push(passInputError(error));
      throw error;
    }
  }

  async #admit(image: string, frame: number | undefined, file: LabelFile): Promise<void> {
    const address = { image, frame: frame ?? 0 };
    try {
      const recording = await this.images.recording(image);
      if (frame === undefined ? recording.frames > 1 : frame >= recording.frames) {
        this.#problems.push(`${file.path}: its name is not that of one of the frames of ${image}.`);
      } else this.#record(address, file, this.#folder.read(file, recording));
    } catch (error) {
      this.#entries.set(frameKey(address), { file, problem: passInputError(error) });
    }
  }

  /** A frame's labels as they are on disk now, and the PNG that an edit goes to. */
  async #read(address: FrameAddress): Promise<{ labels: LabelMap; path: string }> {
    const { width, height, frames } = await this.images.recording(address.image);
    if (address.frame >= frames) throw new Refusal(404, `${address.image} has no frame ${address.frame}.`);
    const usual = join(
      this.path,
      `${frameName(this.images.input(address.image).stem, address.frame, frames)}.png`,
    );
    const known = this.#entries.get(frameKey(address));
    const path = known && known.file.image === undefined ? known.file.path : usual;
    const file = known && existsSync(known.file.path) ? known.file : { path };
    const exists = existsSync(file.path);
    const labels = exists
      ? this.#folder.read(file, { width, height })
      : { width, height, indexes: new Uint8Array(width * height).fill(UNLABELLED) };
    if (known ? fileVersion(file.path) !== known.version : exists) this.#record(address, file, labels);
    return { labels, path };
  }

  #record({ image, frame }: FrameAddress, file: LabelFile, { indexes }: LabelMap): void {
    this.revision = this.nextVersion();
    const classes = [...this.classes.keys()].filter((index) => indexes.includes(index));
    const summary = {
      image,
      frame,
      revision: this.revision,
      classes,
      complete: !indexes.includes(UNLABELLED),
    };
    this.#entries.set(frameKey(summary), { file, version: fileVersion(file.path), summary });
  }
}
