import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { counted } from "../../../core/wording.js";
import { Icon, type IconName } from "./icon.js";

/** Gives the function that sets a signal. */
export function setter<Value>(target: Signal<Value>): (value: Value) => void {
  return (value) => {
    target.value = value;
  };
}

interface ButtonProps {
  readonly label: string;
  readonly icon?: IconName;
  readonly class?: string;
  readonly title?: string;
  readonly disabled?: boolean;
  /** The id of the popover that it opens. */
  readonly popovertarget?: string;
  onClick?(): unknown;
}

export function Button({ label, icon, ...rest }: ButtonProps) {
  return (
    <button type="button" {...rest}>
      {icon && <Icon name={icon} />}
      <span class="clipped">{label}</span>
    </button>
  );
}

export function IconButton({ label, icon, ...rest }: ButtonProps & { icon: IconName }) {
  return (
    <button type="button" class="quiet square" title={label} aria-label={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}

/** A section of a panel that can be folded away. `state` shows beside its title. */
export function Fold(props: {
  title: string;
  open: Signal<boolean>;
  state?: string;
  children: ComponentChildren;
}) {
  const remember = (event: Event) => setter(props.open)((event.currentTarget as HTMLDetailsElement).open);
  return (
    <details class="fold" open={props.open.value} onToggle={remember}>
      <summary>
        <h2>{props.title}</h2>
        <small class="clipped">{props.state}</small>
      </summary>
      <div class="stack">{props.children}</div>
    </details>
  );
}

export interface Choice<Value> extends ButtonProps {
  readonly value: Value;
}

/** A row of buttons, of which one is down. */
export function Segmented<Value>(props: { chosen: Signal<Value>; choices: readonly Choice<Value>[] }) {
  return (
    <div class="segmented">
      {props.choices.map(({ value, ...button }) => (
        <Button
          key={button.label}
          {...button}
          aria-pressed={props.chosen.value === value}
          onClick={() => setter(props.chosen)(value)}
        />
      ))}
    </div>
  );
}

const MOST_SHOWN = 200;

/** A count that unfolds into its reasons. */
export function Problems(props: { noun: string; about: string; problems: readonly string[] }) {
  const { noun, about, problems } = props;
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

export function Checkbox(props: { label: string; checked: boolean; onChange(checked: boolean): void }) {
  return (
    <label class="row">
      <input
        type="checkbox"
        checked={props.checked}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      {props.label}
    </label>
  );
}

/** Each is a value, or a value and the text that stands for it. */
export type Choices = readonly (string | readonly [value: string, text: string])[];

export function Select(props: {
  label: string;
  value: string;
  choices: Choices;
  onChange(value: string): unknown;
}) {
  const pairs = props.choices.map((choice) => (typeof choice === "string" ? [choice, choice] : choice));
  return (
    <select
      aria-label={props.label}
      value={props.value}
      onChange={(event) => props.onChange(event.currentTarget.value)}
    >
      {pairs.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
}

interface FieldProps<Value> {
  readonly label: string;
  readonly value: Value;
  readonly placeholder?: string;
  /** Gives false if it refuses the value, and the field then shows the old one again. */
  onChange(value: Value): boolean | Promise<boolean>;
}

/** Its text is replaced only when `value` changes, so a redraw never wipes out what is being typed. */
export function TextField({ label, value, placeholder, onChange }: FieldProps<string>) {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (!field.current) return;
    field.current.value = value;
    if (field.current === document.activeElement) field.current.select();
  }, [value]);
  async function commit(input: HTMLInputElement): Promise<void> {
    if (!(await onChange(input.value.trim()))) input.value = value;
  }
  return (
    <input
      type="text"
      ref={field}
      aria-label={label}
      placeholder={placeholder}
      onChange={(event) => commit(event.currentTarget)}
      onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
    />
  );
}

/** A browser's own number field drops the comma of "1,5" and reads 15. */
export function NumberField({
  value,
  onChange,
  ...rest
}: Omit<FieldProps<number | undefined>, "value"> & { value?: number | string }) {
  function change(text: string) {
    const number = Number(text.replace(",", ".").replace("−", "-"));
    return Number.isFinite(number) && onChange(text === "" ? undefined : number);
  }
  return <TextField {...rest} value={String(value ?? "")} onChange={change} />;
}
