import type { Size } from "../grid.js";
import type { LabelMap } from "../label-map.js";

export interface Shape {
  readonly class: string;
  /** Sets the shape's pixels to a class, in place. */
  draw(map: LabelMap, index: number): void;
}

/** What was drawn on one image, and the size of the picture that it was drawn on. */
export interface AnnotatedImage extends Size {
  /** The image's path as the annotations give it, with forward slashes. */
  readonly file: string;
  /** Later shapes cover earlier ones. */
  readonly shapes: readonly Shape[];
}

export interface Annotations {
  readonly format: "labelme" | "coco";
  /** The annotation file's name, for messages. */
  readonly name?: string;
  /** COCO numbers its classes, and LabelMe does not. */
  readonly classes: readonly { readonly name: string; readonly id?: number }[];
  readonly images: readonly AnnotatedImage[];
}
