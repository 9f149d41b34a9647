import * as v from "valibot";
import { InputError } from "../../core/input-error.js";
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

export const coordinate = v.pipe(v.number(), v.minValue(-1e7), v.maxValue(1e7));
export const path = v.pipe(
  v.string(),
  v.transform((text) => text.replaceAll("\\", "/")),
);

export function checkShape<S extends v.GenericSchema>(
  schema: S,
  json: unknown,
  file?: string,
): v.InferOutput<S> {
  const result = v.safeParse(schema, json, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  throw badAnnotations(
    `${v.getDotPath(issue)} is ${issue.received.slice(0, 40)}, not ${issue.expected}`,
    file,
  );
}

export function badAnnotations(problem: string, file?: string, cause?: unknown): InputError {
  return new InputError("bad-annotations", {
    at: { file },
    problem,
    remedy: "Correct it in the tool that made the file, and save or export it again.",
    cause,
  });
}
