// What the user has set up for a folder, besides labels. It is kept in a hidden folder, where no command looks for images.
import { existsSync, readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import * as v from "valibot";
import { writeAtomically } from "../../batch/files/atomic-file.js";
import { atFile } from "../../batch/files/file-errors.js";
import { readBytes } from "../../batch/files/read-file.js";
import { fileVersion } from "../../batch/files/stamps.js";
import type { FieldLogOptions } from "../../batch/index.js";
import { readModelFile } from "../../batch/model-file.js";
import { InputError } from "../../core/input-error.js";
import { decodeText } from "../../io/text.js";
import { checkMeasureOptions } from "../../regions/index.js";
import type { Segmenter } from "../../segment/index.js";
import { checkReadOptions, type ReadOptions, SETTING_NAMES } from "../../thermal/index.js";
import { type Attachment, MODEL_KINDS, type RegionOptions, type Settings, type Status } from "../protocol.js";
import type { Clock } from "./clock.js";
import { confined, passInputError, staysInside } from "./files.js";

const NUMBERS = [...SETTING_NAMES, "scale", "offset", "band", "above", "below", "minPixels"];

/** The types of what the page may set. The layers below judge the values. */
const StoredSettings = v.partial(
  v.strictObject({
    ...v.entriesFromList(NUMBERS, v.number()),
    ...v.entriesFromList(["split", "sharedRois"], v.boolean()),
    ...v.entriesFromList(["unit", "palette"], v.string()),
    range: v.strictTuple([v.number(), v.number()]),
    model: v.picklist(MODEL_KINDS),
  }),
);

/** Each holds one file, under the name that the user gave it. */
const ATTACHMENT_FOLDERS = { fieldLog: "field-log", savedModel: "model" };

export class Study {
  readonly path: string;
  readonly #settingsPath: string;
  settings: Settings = {};
  #problem?: string;
  /** Changes with the settings and with the attached files. */
  version = "";
  #savedModel?: Segmenter;

  /** What was given to the command outranks what is stored, until the page changes it. It is never stored itself. */
  constructor(
    private readonly root: string,
    private readonly clock: Clock,
    private given: Settings & FieldLogOptions,
  ) {
    this.path = join(root, ".thermologit-studio");
    this.#settingsPath = join(this.path, "settings.json");
  }

  get read(): ReadOptions {
    const { above, below, split, minPixels, model, sharedRois, ...read } = this.settings;
    return read;
  }

  get regionOptions(): RegionOptions {
    const { above, below, split, minPixels } = this.settings;
    return { above, below, split, minPixels };
  }

  get fieldLog(): FieldLogOptions {
    return { metadata: this.#attached("fieldLog"), namePattern: this.given.namePattern };
  }

  /** Whether the masks on the screen are the quick model's. */
  get showsQuickModel(): boolean {
    return this.settings.model !== "saved" && this.settings.model !== "none";
  }

  get savedModel(): Segmenter | undefined {
    const path = this.#attached("savedModel");
    this.#savedModel ??= path === undefined ? undefined : readModelFile(path);
    return this.#savedModel;
  }

  status(): Pick<Status, "settings" | "attached" | "settingProblems"> {
    const [fieldLog, savedModel] = this.#attachments().map((path) => path && basename(path));
    const settingProblems = this.#problem ? [this.#problem] : [];
    return { settings: this.settings, attached: { fieldLog, savedModel }, settingProblems };
  }

  /** Takes in the files as they are now. */
  look(): void {
    const files = [this.#settingsPath, ...this.#attachments()];
    const version = JSON.stringify([this.given, files.map((path) => path && path + fileVersion(path))]);
    if (version === this.version) return;
    this.version = version;
    this.#savedModel = undefined;
    const { metadata, namePattern, ...given } = this.given;
    try {
      this.settings = { ...this.#stored(), ...given };
      this.#problem = undefined;
    } catch (error) {
      this.settings = given;
      this.#problem = passInputError(error);
    }
    this.clock.revise();
  }

  change(name: string, value: unknown): void {
    const stored = check({ ...this.#stored(), [name]: value });
    writeAtomically(confined(this.#settingsPath, this.root), `${JSON.stringify(stored, null, 2)}\n`);
    this.given = Object.fromEntries(Object.entries(this.given).filter(([other]) => other !== name));
  }

  /** The copy takes the earlier one's place only if `accept` finds no fault in it. */
  async attach(kind: Attachment, name: string, bytes: Uint8Array, accept: (path: string) => unknown) {
    const file = basename(name).replace(/^\.*/, "") || ATTACHMENT_FOLDERS[kind];
    const trial = confined(join(this.path, "trial", file), this.root);
    try {
      writeAtomically(trial, bytes);
      await accept(trial);
    } catch (error) {
      // The user knows the file by its own name, and not by the copy's path.
      throw error instanceof InputError && error.at.file === trial
        ? new InputError(error.code, { ...error, at: { ...error.at, file } })
        : error;
    } finally {
      rmSync(join(this.path, "trial"), { recursive: true, force: true });
    }
    this.detach(kind);
    writeAtomically(join(this.#folderOf(kind), file), bytes);
  }

  detach(kind: Attachment): void {
    const folder = confined(this.#folderOf(kind), this.root);
    atFile(folder, () => rmSync(folder, { recursive: true, force: true }));
    if (kind === "fieldLog") this.given = { ...this.given, metadata: undefined };
  }

  #stored(): Settings {
    const path = confined(this.#settingsPath, this.root);
    if (!existsSync(path)) return {};
    const text = decodeText(readBytes(path));
    try {
      return check(JSON.parse(text));
    } catch (cause) {
      const fault = { problem: "these are no settings", remedy: "Mend or delete the file." };
      throw new InputError("bad-settings", { ...fault, at: { file: path }, cause });
    }
  }

  #folderOf(kind: Attachment): string {
    return join(this.path, ATTACHMENT_FOLDERS[kind]);
  }

  #attached(kind: Attachment): string | undefined {
    if (kind === "fieldLog" && this.given.metadata) return this.given.metadata;
    const folder = this.#folderOf(kind);
    const name = existsSync(folder) ? readdirSync(folder).find((it) => !it.startsWith(".")) : undefined;
    const path = name && join(folder, name);
    return path && staysInside(path, this.root) ? path : undefined;
  }

  #attachments(): (string | undefined)[] {
    return [this.#attached("fieldLog"), this.#attached("savedModel")];
  }
}

function check(given: unknown): Settings {
  const settings = v.parse(StoredSettings, given) as Settings;
  checkReadOptions(settings);
  checkMeasureOptions(settings);
  return settings;
}
