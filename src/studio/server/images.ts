import { openThermalFile } from "../../batch/file-source.js";
import type { InputFile } from "../../batch/inputs/input-names.js";
import { indexBy, type Lookup } from "../../batch/lists/index-by.js";
import type { LazyList } from "../../batch/lists/lazy-list.js";
import { fileVersion } from "../../batch/stamps.js";
import type { Frame, ReadOptions, Recording } from "../../thermal/index.js";
import { type FrameAddress, frameKey } from "../protocol.js";
import { confined, staysInside } from "./confine.js";
import { Refusal } from "./guards.js";
import { recentAnswers } from "./recent.js";

const IMAGES_TRIED = 20;

/** The folder's images, read when they are asked for. A request can name only those that were listed. */
export class Images {
  readonly #byName: Lookup<InputFile>;
  readonly #recordings = recentAnswers<Recording>(12);
  readonly #frames = recentAnswers<Frame>(12);

  constructor(
    readonly root: string,
    readonly inputs: LazyList<InputFile>,
    readonly read: ReadOptions,
  ) {
    this.#byName = indexBy(inputs, ({ file }) => file);
  }

  input(image: string): InputFile {
    const [found] = this.#byName(image);
    if (!found) throw new Refusal(404, `The folder has no image "${image}".`);
    return found.item;
  }

  /** Those that are listed but never read, since they are links to files outside the folder. */
  linkedOut(): InputFile[] {
    return [...this.inputs.filter(({ path }) => !staysInside(path, this.root))];
  }

  async recording(image: string): Promise<Recording> {
    const path = confined(this.input(image).path, this.root);
    const open = () => openThermalFile(path, { ...this.read, name: image });
    return this.#recordings(`${fileVersion(path)} ${image}`, open);
  }

  /** Of the first few. If none of them can be read, the very first, which then shows its reason. */
  async firstReadable(): Promise<string> {
    for (const { file } of this.inputs.slice(0, IMAGES_TRIED)) {
      if (await this.frame({ image: file, frame: 0 }).catch(() => undefined)) return file;
    }
    return this.inputs.at(0).file;
  }

  /** Names a frame as it is now: it changes when the file does. */
  versionOf(address: FrameAddress): string {
    return `${fileVersion(this.input(address.image).path)} ${frameKey(address)}`;
  }

  /** Its values are in shared memory, so a worker gets them without a copy. */
  async frame(address: FrameAddress): Promise<Frame> {
    return this.#frames(this.versionOf(address), async () => {
      const frame = await (await this.recording(address.image)).frame(address.frame);
      const values = new Float32Array(new SharedArrayBuffer(frame.values.byteLength));
      values.set(frame.values);
      return { ...frame, values };
    });
  }
}
