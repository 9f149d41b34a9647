import * as v from "valibot";
import { InputError } from "../../core/input-error.js";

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
