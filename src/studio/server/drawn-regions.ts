import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../batch/files/atomic-file.js";
import { errorCode } from "../../batch/files/file-errors.js";
import { readBytes } from "../../batch/files/read-file.js";
import { fileVersion } from "../../batch/files/stamps.js";
import { listFiles, readRois } from "../../batch/labels/index.js";
import { InputError } from "../../core/input-error.js";
import { formatRois, type Roi } from "../../labels/index.js";
import type { RoiChange } from "../protocol.js";
import { checkName } from "./class-changes.js";
import type { Clock } from "./clock.js";
import { confined } from "./files.js";
import type { Images } from "./images.js";
import type { Study } from "./study.js";

/** Boxes, spots and lines, kept as LabelMe files that the commands take as `rois`: one an image, or one for all. */
export class DrawnRegions {
  /** The file or the folder that is in use, if it has any regions. */
  place?: string;
  drawnOn: readonly string[] = [];
  #filesVersion = "";

  constructor(
    private readonly images: Images,
    private readonly study: Study,
    private readonly clock: Clock,
  ) {}

  /** Takes in the files as they are now. */
  look(): void {
    const { sharedRois } = this.study.settings;
    const place = join(this.study.path, sharedRois ? "rois.json" : "rois");
    const own = !sharedRois && existsSync(place) ? listFiles(place, /\.json$/) : [];
    const names = new Set(own.map(({ file }) => file));
    this.drawnOn = this.images.inputs.flatMap(({ file, stem }) => (names.has(`${stem}.json`) ? [file] : []));
    // The regions of an image that has been removed do not count.
    this.place = (sharedRois ? existsSync(place) : this.drawnOn.length > 0) ? place : undefined;
    const version = [place, ...own.map(({ path }) => path)].map(fileVersion).join();
    if (version !== this.#filesVersion) this.clock.revise();
    this.#filesVersion = version;
  }

  async of(image: string): Promise<readonly Roi[]> {
    const path = this.#pathOf(image);
    if (!existsSync(path)) return [];
    return readRois({ path }, await this.images.recording(image)).catch((error) => {
      if (errorCode(error) !== "label-size" || !this.study.settings.sharedRois) throw error;
      throw new InputError("label-size", {
        problem: "the drawn regions were made on an image of another size, so this one is not measured",
        remedy: "With Box, Spot or Line chosen, untick “The same on every image”.",
      });
    });
  }

  async change({ image, name, roi }: RoiChange, classes: readonly string[]): Promise<void> {
    const before = await this.of(image);
    const others = before.filter((other) => other.name !== name);
    if (roi) checkName(roi.name, [...classes, ...others.map((other) => other.name)]);
    const place = before.findIndex((other) => other.name === name);
    const after = roi ? others.toSpliced(place < 0 ? others.length : place, 0, roi) : others;
    const path = this.#pathOf(image);
    if (after.length > 0) writeAtomically(path, formatRois(after, await this.images.recording(image)));
    else rmSync(path, { force: true });
  }

  /** Makes this image's regions those of all. Each image's own stay on disk, for when that is switched off. */
  share(image: string): void {
    const own = this.#pathOf(image, false);
    if (existsSync(own)) writeAtomically(this.#pathOf(image, true), readBytes(own));
    this.study.change("sharedRois", true);
  }

  #pathOf(image: string, shared = this.study.settings.sharedRois): string {
    const name = shared ? "rois.json" : `rois/${this.images.input(image).stem}.json`;
    return confined(join(this.study.path, name), this.images.root);
  }
}
