import { fileVersion, type Stamp, stampOf } from "../../batch/files/stamps.js";
import { applyFieldLog, type InputFile, listInputs, openInput } from "../../batch/index.js";
import { evenlySpaced } from "../../core/evenly-spaced.js";
import { seededRandom, shuffledIndexes } from "../../core/random.js";
import { recent } from "../../core/recent.js";
import { inSharedMemory } from "../../core/shared-memory.js";
import type { Frame, Recording } from "../../thermal/index.js";
import { type FrameAddress, frameKey, type ImageList } from "../protocol.js";
import type { Clock } from "./clock.js";
import { confined, passInputError, staysInside } from "./files.js";
import { Refusal } from "./serve.js";
import type { Study } from "./study.js";

const IMAGES_TRIED = 20;

/** The folder's images, read when they are asked for. A request can name only those that were listed. */
export class Images {
  inputs: readonly InputFile[] = [];
  /** So that work which is stopped early has seen all parts of the folder. */
  shuffled: readonly InputFile[] = [];
  /** Changes with the files, and with the way in which they are read. */
  stamp: Stamp = 0;
  /** What does not match between the images and the field log. */
  notes: readonly string[] = [];
  #byName = new Map<string, { readonly input: InputFile; readonly stamp: Stamp }>();
  readonly #recordings = recent<Recording>(12);
  readonly #frames = recent<Frame>(12);
  readonly #contents = new Map<string, Stamp>();

  constructor(
    readonly root: string,
    private readonly study: Study,
    private readonly clock: Clock,
  ) {}

  /** Takes in the folder as it is now. If it throws, the images stay as they were. */
  async look(): Promise<void> {
    const { read, fieldLog } = this.study;
    const listed = listInputs([this.root], { metadata: fieldLog.metadata });
    const versions = listed.map(({ file, path }) => `${file} ${fileVersion(path)}\n`);
    const stamp = stampOf(
      versions.join(""),
      JSON.stringify([read, fieldLog, fileVersion(fieldLog.metadata ?? "")]),
    );
    if (stamp === this.stamp) return;

    const { inputs, notes } = await applyFieldLog(listed, fieldLog).catch((error) => ({
      inputs: listed,
      notes: [passInputError(error)],
    }));
    const stampOfInput = (input: InputFile, place: number) =>
      stampOf(versions[place], JSON.stringify([read, input.read, input.fields]));
    this.#byName = new Map(
      inputs.map((input, place) => [input.file, { input, stamp: stampOfInput(input, place) }]),
    );
    this.inputs = inputs;
    this.shuffled = Array.from(shuffledIndexes(inputs.length, seededRandom(1)), (place) => inputs[place]);
    this.notes = notes;
    this.stamp = stamp;
    this.clock.revise();
  }

  list(): ImageList {
    return Array.from(this.#byName, ([image, { stamp }]) => [image, stamp]);
  }

  input(image: string): InputFile {
    const found = this.#byName.get(image);
    if (!found) throw new Refusal(404, `The folder has no image "${image}".`);
    return found.input;
  }

  /** The others are listed but never read, since they are links to files outside the folder. */
  inside(): InputFile[] {
    return this.inputs.filter(({ path }) => staysInside(path, this.root));
  }

  async recording(image: string): Promise<Recording> {
    const input = this.input(image);
    confined(input.path, this.root);
    return this.#recordings(this.versionOf({ image, frame: 0 }), () =>
      openInput(input, { ...this.study.read, name: image }),
    );
  }

  /** Of the first few. If none of them can be read, the very first, which then shows its reason. */
  async firstReadable(): Promise<string> {
    for (const { file } of this.inputs.slice(0, IMAGES_TRIED)) {
      if (await this.frame({ image: file, frame: 0 }).catch(() => undefined)) return file;
    }
    return this.inputs[0].file;
  }

  /** Up to `most` frames of a file, evenly spaced. None, if it cannot be opened. */
  async spacedFrames(image: string, most: number): Promise<FrameAddress[]> {
    const frames = (await this.recording(image).catch(() => undefined))?.frames ?? 0;
    return evenlySpaced([...Array(frames).keys()], most).map((frame) => ({ image, frame }));
  }

  /** Names a frame as it is now. */
  versionOf(address: FrameAddress): string {
    return `${this.#byName.get(address.image)?.stamp} ${frameKey(address)}`;
  }

  /** Its values are in shared memory, so a worker gets them without a copy. */
  frame(address: FrameAddress): Promise<Frame> {
    return this.#frames(this.versionOf(address), async () => {
      const frame = await (await this.recording(address.image)).frame(address.frame);
      return { ...frame, values: inSharedMemory(frame.values) };
    });
  }

  /** Of a frame's values, so a copy of the file has the same. */
  async contentStamp(address: FrameAddress): Promise<Stamp> {
    const version = this.versionOf(address);
    const stamp =
      this.#contents.get(version) ?? stampOf(new Uint8Array((await this.frame(address)).values.buffer));
    this.#contents.set(version, stamp);
    return stamp;
  }
}
