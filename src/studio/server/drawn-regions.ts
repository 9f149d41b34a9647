import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../batch/files/atomic-file.js";
import { fileVersion } from "../../batch/files/stamps.js";
import { listFiles, readRois } from "../../batch/labels/index.js";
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
  #filesVersion = "";

  constructor(
    private readonly images: Images,
    private readonly study: Study,
    private readonly clock: Clock,
  ) {}

  /** Takes in the files as they are now. */
  look(): void {
    const place = join(this.study.path, this.study.settings.sharedRois ? "rois.json" : "rois");
    const inUse = () =>
      this.study.settings.sharedRois ? [place] : listFiles(place, /\.json$/).map(({ path }) => path);
    const files = existsSync(place) ? inUse() : [];
    const version = files.map((path) => path + fileVersion(path)).join();
    if (version !== this.#filesVersion) this.clock.revise();
    this.#filesVersion = version;
    this.place = files.length > 0 ? place : undefined;
  }

  async of(image: string): Promise<readonly Roi[]> {
    const path = this.#pathOf(image);
    return existsSync(path) ? readRois({ path }, await this.images.recording(image)) : [];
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

  #pathOf(image: string): string {
    const { stem } = this.images.input(image);
    const name = this.study.settings.sharedRois ? "rois.json" : `rois/${stem}.json`;
    return confined(join(this.study.path, name), this.images.root);
  }
}
