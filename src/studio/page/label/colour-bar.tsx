import { scaleLinear } from "d3-scale";
import { type PaletteName, palettes } from "../../../thermal/palettes.js";
import { fixedRange, palette } from "../state/choices.js";
import { classes } from "../state/folder.js";
import { frame, range, rangeIsFixed } from "../state/frame.js";
import { probabilityClass, showsProbability } from "../state/mask.js";
import { formatValue, percent, unitLabel } from "../widgets/format.js";
import { PROBABILITY_PALETTE } from "./layers.js";

export function ColourBar() {
  if (!frame.value) return <div class="colour-bar" />;
  if (showsProbability.value) {
    return (
      <div class="colour-bar">
        <span class="clipped muted">{classes.value[probabilityClass.value]}</span>
        <Ramp name={PROBABILITY_PALETTE} low={0} high={1} format={percent} />
      </div>
    );
  }
  const release = () => {
    fixedRange.value = undefined;
  };
  return (
    <div class="colour-bar">
      <span class="muted">
        {unitLabel(frame.value.unit)} {frame.value.doubt}
      </span>
      <RangeEnd end="high" label="Top of the range" />
      <Ramp name={palette.value} {...range.value} format={String} />
      <RangeEnd end="low" label="Bottom of the range" />
      <button
        type="button"
        title="Fit the range to each image"
        disabled={!rangeIsFixed.value}
        onClick={release}
      >
        Auto
      </button>
    </div>
  );
}

function Ramp(props: { name: PaletteName; low: number; high: number; format(value: number): string }) {
  const rgb = palettes[props.name];
  const stops = Array.from(
    { length: 256 },
    (_, level) => `rgb(${rgb.subarray(level * 3, level * 3 + 3).join(" ")})`,
  );
  const height = scaleLinear([props.low, props.high], [0, 100]);
  return (
    <div class="ramp" style={{ background: `linear-gradient(to top, ${stops})` }}>
      {height.ticks(6).map((tick) => (
        <span key={tick} style={{ bottom: `${height(tick)}%` }}>
          {props.format(tick)}
        </span>
      ))}
    </div>
  );
}

function RangeEnd({ end, label }: { end: "low" | "high"; label: string }) {
  const unit = frame.value?.unit ?? "relative";
  const shown = formatValue(range.value[end], unit);
  function change(input: HTMLInputElement): void {
    const next = { ...range.value, unit, [end]: input.valueAsNumber };
    if (next.low < next.high) fixedRange.value = next;
    else input.value = shown;
  }
  return (
    <input
      type="number"
      step="any"
      title={label}
      aria-label={label}
      value={shown}
      onChange={(event) => change(event.currentTarget)}
      onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
    />
  );
}
