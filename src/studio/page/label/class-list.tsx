import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { counted } from "../../../core/wording.js";
import { activeClass, chooseClass } from "../state/choices.js";
import { classes, command, hasBackground, paintedClasses } from "../state/folder.js";
import { frame } from "../state/frame.js";
import { mask } from "../state/mask.js";
import { classCss, formatValue, unitLabel } from "../widgets/format.js";
import { Icon, IconButton } from "../widgets/icon.js";

const renaming = signal<number | undefined>(undefined);

async function addClass(): Promise<void> {
  if (!(await command("classes/add"))) return;
  chooseClass(classes.value.length - 1);
  renaming.value = activeClass.value;
}

async function removeLastClass(): Promise<void> {
  await command("classes/remove", { index: classes.value.length - 1 });
  activeClass.value = Math.min(activeClass.value, classes.value.length - 1);
}

export function ClassList() {
  return (
    <section class="classes">
      <div class="row">
        <h2>Paint with</h2>
        <span class="spacer" />
        <button type="button" class="quiet" onClick={addClass}>
          <Icon name="plus" /> Add class
        </button>
      </div>
      <ul>
        {classes.value.map((name, index) => (
          <ClassRow key={name} name={name} index={index} />
        ))}
      </ul>
    </section>
  );
}

function ClassRow({ name, index }: { name: string; index: number }) {
  const isBackground = index === 0 && hasBackground.value;
  // Class numbers never shift, so only the last class can go.
  const removable = index > 1 && index === classes.value.length - 1 && !paintedClasses.value.has(index);
  const rename = () => {
    renaming.value = index;
  };
  return (
    <li style={{ "--colour": classCss(index) }}>
      <button
        type="button"
        class="class"
        aria-pressed={activeClass.value === index}
        onClick={() => chooseClass(index)}
      >
        <span class="row">
          <span class="swatch">{index < 10 && index}</span>
          <b class="clipped">{name}</b>
        </span>
        {isBackground ? (
          <small class="muted">Everything else. It is not measured.</small>
        ) : (
          <Figures index={index} />
        )}
      </button>
      <div class="class-actions row">
        {removable && <IconButton icon="close" label={`Remove ${name}`} onClick={removeLastClass} />}
        <IconButton icon="rename" label={`Rename ${name}`} onClick={rename} />
      </div>
      {renaming.value === index && <NameField name={name} index={index} />}
    </li>
  );
}

function NameField({ name, index }: { name: string; index: number }) {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.select(), []);
  function finish(typed: string): void {
    if (renaming.value !== index) return;
    renaming.value = undefined;
    if (typed !== "" && typed !== name) void command("classes/rename", { index, name: typed });
  }
  return (
    <input
      class="class-name"
      aria-label="Class name"
      ref={field}
      defaultValue={name}
      onBlur={(event) => finish(event.currentTarget.value.trim())}
      onKeyDown={(event) => {
        if (event.key === "Enter") event.currentTarget.blur();
        if (event.key === "Escape") finish(name);
      }}
    />
  );
}

function Figures({ index }: { index: number }) {
  const region = mask.value?.regions.find(({ classIndex }) => classIndex === index);
  if (!frame.value || !region?.pixels) {
    const text = !paintedClasses.value.has(index)
      ? "Not painted yet"
      : region
        ? "None in this image"
        : "No mask yet";
    return <small class="muted">{text}</small>;
  }
  const { unit } = frame.value;
  return (
    <>
      <span class="mean">
        <output>{formatValue(region.mean, unit)}</output> {unitLabel(unit)} <small class="muted">mean</small>
      </span>
      <small class="muted">
        {formatValue(region.min, unit)} to {formatValue(region.max, unit)} · {counted(region.pixels, "pixel")}
      </small>
    </>
  );
}
