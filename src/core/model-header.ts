import * as v from "valibot";
import { InputError } from "./input-error.js";

export interface ModelKind {
  readonly format: string;
  /** The newest version that this release reads. */
  readonly version: number;
  /** Such as "a model of images". */
  readonly description: string;
  /** How to get such a model, as a sentence. */
  readonly remedy: string;
}

const HEADER = v.pipe(v.string(), v.parseJson(), v.looseObject({ format: v.string(), version: v.number() }));

/** The JSON of a model file, once its `format` and `version` are known to be readable. The caller checks the rest. */
export function readModelJson(text: string, kind: ModelKind, file?: string): unknown {
  const refuse = (code: string, problem: string, remedy = kind.remedy) =>
    new InputError(code, { at: { file }, problem, remedy });
  const header = v.safeParse(HEADER, text.trimStart());
  if (!header.success) throw refuse("not-a-model", "this is not a model file, or it is cut short");
  const { format, version } = header.output;
  if (format !== kind.format) {
    const problem = /^thermologit[\w-]{0,40}$/.test(format)
      ? `this is a ${format} file, not ${kind.description}`
      : "this is not a model file";
    throw refuse("not-a-model", problem);
  }
  if (version > kind.version) {
    const problem = `this model has format version ${version}, and this release reads up to ${kind.version}`;
    throw refuse("model-too-new", problem, "Update thermologit.");
  }
  return header.output;
}
