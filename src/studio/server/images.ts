import { openThermalFile } from "../../batch/file-source.js";
import type { InputFile } from "../../batch/inputs/input-names.js";
import { fileVersion } from "../../batch/stamps.js";
import type { Frame, ReadOptions, Recording } from "../../thermal/index.js";
import { type FrameAddress, frameKey } from "../protocol.js";
import { confined, staysInside } from "./files.js";
import { Refusal } from "./serve.js";

const IMAGES_TRIED = 20;

/** The folder's images, read when they are asked for. A request can name only those that were listed. */
export class Images {
  readonly #byName: ReadonlyMap<string, InputFile>;
  readonly #recordings = recentAnswers<Recording>(12);
  readonly #frames = recentAnswers<Frame>(12);

  constructor(
    readonly root: string,
    readonly inputs: readonly InputFile[],
    readonly read: ReadOptions,
  ) {
    this.#byName = new Map(inputs.map((input) => [input.file, input]));
  }

  input(image: string): InputFile {
    const found = this.#byName.get(image);
    if (!found) throw new Refusal(404, `The folder has no image "${image}".`);
    return found;
  }

  /** The others are listed but never read, since they are links to files outside the folder. */
  inside(): InputFile[] {
    return this.inputs.filter(({ path }) => staysInside(path, this.root));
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
    return this.inputs[0].file;
  }

  /** Names a frame as it is now: it changes when the file does. */
  versionOf(address: FrameAddress): string {
    return `${fileVersion(this.input(address.image).path)} ${frameKey(address)}`;
  }

  /** Its values are in shared memory, so a worker gets them without a copy. */
  async frame(address: FrameAddress): Promise<Frame> {
    return this.#frames(this.versionOf(address), async () => {
      const frame = await (await this.recording(address.image)).frame(address.frame);
      return { ...frame, values: inSharedMemory(frame.values) };
    });
  }
}

export function inSharedMemory<Values extends Uint8Array | Float32Array>(values: Values): Values {
  const shared = Reflect.construct(values.constructor, [new SharedArrayBuffer(values.byteLength)]);
  shared.set(values);
  return shared;
}

/** Remembers the answers to the keys that were last asked for. A failure is not remembered. */
export function recentAnswers<Value>(
  limit: number,
): (key: string, load: () => Promise<Value>) => Promise<Value> {
  const answers = new Map<string, Promise<Value>>();
  return (key, load) => {
    const answer = answers.get(key) ?? load();
    // A map keeps its keys in the order in which they were added.
    answers.delete(key);
    answers.set(key, answer);
    const [oldest] = answers.keys();
    if (answers.size > limit) answers.delete(oldest);
    answer.catch(() => answers.delete(key));
    return answer;
  };
}
