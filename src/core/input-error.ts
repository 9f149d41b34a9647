/** Where in the user's input a fault lies. Rows count from 1, as an editor's do. */
export interface Location {
  readonly file?: string;
  readonly row?: number;
  readonly column?: string;
  readonly frame?: number;
}

export interface InputErrorDetails {
  readonly at?: Location;
  /** What is wrong, in lower case and without a full stop. */
  readonly problem: string;
  /** What to do about it, as a sentence. */
  readonly remedy: string;
  readonly cause?: unknown;
}

/** A fault in the user's data or options. Programs branch on `code`, never on the wording. */
export class InputError extends Error {
  override readonly name = "InputError";
  readonly code: string;
  readonly at: Location;
  readonly problem: string;
  readonly remedy: string;

  constructor(code: string, { at = {}, problem, remedy, cause }: InputErrorDetails) {
    const place = describeLocation(at);
    const statement = place ? `${place}: ${problem}` : problem.charAt(0).toUpperCase() + problem.slice(1);
    super(`${statement}.\n${remedy}`, cause === undefined ? undefined : { cause });
    this.code = code;
    this.at = at;
    this.problem = problem;
    this.remedy = remedy;
  }
}

function describeLocation({ file, frame, row, column }: Location): string {
  const parts = [
    file,
    frame !== undefined && `frame ${frame}`,
    row !== undefined && `row ${row}`,
    column !== undefined && `column "${column}"`,
  ];
  return parts.filter(Boolean).join(", ");
}
