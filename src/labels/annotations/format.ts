import * as v from "valibot";
import { InputError } from "../../core/input-error.js";
import { decodeText } from "../../io/text.js";
import type { Size } from "../label-map.js";
import type { Roi } from "../shapes.js";

/** What was drawn on one image, and the size of the picture that it was drawn on. */
export interface AnnotatedImage extends Size {
  /** The image's path as the annotations give it, with forward slashes. */
  readonly file: string;
  /** Its name before a labelling service renamed it. */
  readonly originalName?: string;
  /** True in the files that we write, whose shapes are never on a turned picture. */
  readonly storedGrid?: boolean;
  /** Each is named after its class. In COCO, a faulty shape throws only when its own image's are read. */
  readonly shapes: readonly Roi[];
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
export const identifier = v.union([v.number(), v.string()]);
export const storedGrid = v.fallback(v.optional(v.boolean()), undefined);
export const path = v.pipe(
  v.string(),
  v.transform((text) => text.replaceAll("\\", "/")),
);

export function parseJson(contents: string | Uint8Array, file?: string): unknown {
  try {
    return JSON.parse(decodeText(contents).trim());
  } catch (error) {
    throw badAnnotations("this is not complete JSON", file, error);
  }
}

export function hasKeys(json: unknown, ...keys: string[]): boolean {
  return typeof json === "object" && json !== null && keys.every((key) => key in json);
}

export function checkJson<S extends v.GenericSchema>(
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
