import { counted } from "../../../core/wording.js";

const MOST_SHOWN = 200;

/** A count that unfolds into its reasons. */
export function Problems({
  noun,
  about,
  problems,
}: {
  noun: string;
  about: string;
  problems: readonly string[];
}) {
  if (problems.length === 0) return null;
  return (
    <details class="problems">
      <summary>
        {counted(problems.length, noun)} {about}
      </summary>
      <ul>
        {problems.slice(0, MOST_SHOWN).map((problem) => (
          <li key={problem}>{problem}</li>
        ))}
        {problems.length > MOST_SHOWN && <li>and {problems.length - MOST_SHOWN} more</li>}
      </ul>
    </details>
  );
}
