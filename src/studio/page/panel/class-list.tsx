import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { counted } from "../../../core/wording.js";
import type { RegionFigures } from "../../protocol.js";
import { activeClass, chooseClass } from "../state/choices.js";
import { classes, command, hasBackground, hasThreshold, paintedClasses } from "../state/folder.js";
import { mask } from "../state/mask.js";
import { Button, IconButton, setter } from "../widgets/controls.js";
import { classCss, formatValue, unitLabel } from "../widgets/format.js";

const renaming = signal<number | undefined>(undefined);

async function addClass(): Promise<void> {
  if (!(await command("classes/add"))) return;
  chooseClass(classes.value.length - 1);
  renaming.value = activeClass.value;
}

export function ClassList() {
  return (
    <section class="classes stack">
      <div class="row">
        <h2>Paint with</h2>
        <span class="spacer" />
        <Button label="Add class" icon="plus" class="quiet" onClick={addClass} />
      </div>
      <ul class="stack">
        {classes.value.map((name, index) => (
          <ClassRow key={name} name={name} index={index} />
        ))}
        <OtherRegions />
      </ul>
    </section>
  );
}

function ClassRow({ name, index }: { name: string; index: number }) {
  const isBackground = index === 0 && hasBackground.value;
  // Class numbers never shift, so only the last class can go.
  const removable = index > 1 && index === classes.value.length - 1 && !paintedClasses.value.has(index);
  return (
    <li style={{ "--colour": classCss(index) }}>
      <button
        type="button"
        class="class card"
        aria-pressed={activeClass.value === index}
        onClick={() => chooseClass(index)}
      >
        <span class="row">
          <span class="swatch">{index < 10 && index}</span>
          <b class="clipped">{name}</b>
        </span>
        {isBackground ? (
          <small class="muted">All the rest. Not measured.</small>
        ) : (
          <ClassFigures index={index} />
        )}
      </button>
      <div class="class-actions">
        {removable && (
          <IconButton
            icon="close"
            label={`Remove ${name}`}
            onClick={() => command("classes/remove", { index })}
          />
        )}
        <IconButton icon="rename" label={`Rename ${name}`} onClick={() => setter(renaming)(index)} />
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
      type="text"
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

function ClassFigures({ index }: { index: number }) {
  const region = mask.value?.regions.find((it) => it.class === classes.value[index]);
  if (region) return <Figures region={region} />;
  const text = paintedClasses.value.has(index) ? "No mask yet" : "Not painted yet";
  return <small class="muted">{text}</small>;
}

/** Regions of no painted class: that of a threshold alone, or those in a command's results. */
function OtherRegions() {
  const others = mask.value?.regions.filter((it) => !it.drawn && !classes.value.includes(it.class));
  return others?.map((region) => (
    <li key={region.class} class="class card other">
      <b>{region.class}</b>
      <Figures region={region} />
    </li>
  ));
}

export function Figures({ region }: { region: RegionFigures }) {
  const { unit, mean, min, max, pixels, count, clipped } = region;
  if (pixels === 0)
    return (
      <small class="muted">No pixel {hasThreshold.value ? "is past the threshold" : "in this image"}</small>
    );
  return (
    <>
      <span class="mean">
        <output>{formatValue(mean, unit)}</output> {unitLabel(unit)}{" "}
        {pixels > 1 && <small class="muted">mean</small>}
      </span>
      {pixels > 1 && (
        <small class="muted">
          {formatValue(min, unit)} to {formatValue(max, unit)} · {counted(pixels, "pixel")}
        </small>
      )}
      {count !== undefined && <b>{counted(count, "object")}</b>}
      {clipped && <small class="bad">Partly beyond the camera’s range</small>}
    </>
  );
}
