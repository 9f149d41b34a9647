import type { Signal } from "@preact/signals";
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
