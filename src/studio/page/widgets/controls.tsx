import type { Signal } from "@preact/signals";
import { counted } from "../../../core/wording.js";
import { Icon, type IconName } from "./icon.js";

export interface Choice<Value> {
  readonly value: Value;
  readonly label: string;
  readonly title?: string;
  readonly icon?: IconName;
}

/** A row of buttons, of which one is down. */
export function Segmented<Value>(props: { chosen: Signal<Value>; choices: readonly Choice<Value>[] }) {
  return (
    <div class="segmented">
      {props.choices.map(({ value, label, title, icon }) => (
        <button
          type="button"
          key={label}
          title={title}
          aria-label={label}
          aria-pressed={props.chosen.value === value}
          onClick={() => {
            props.chosen.value = value;
          }}
        >
          {icon && <Icon name={icon} />}
          <span>{label}</span>
        </button>
      ))}
    </div>
  );
}

const MOST_SHOWN = 200;

interface ProblemsProps {
  readonly noun: string;
  readonly about: string;
  readonly problems: readonly string[];
}

/** A count that unfolds into its reasons. */
export function Problems({ noun, about, problems }: ProblemsProps) {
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
