import { scaleLinear } from "d3-scale";
import { type PaletteName, palettes } from "../../../thermal/palettes.js";
import { fixedRange, palette } from "../state/choices.js";
import { classes } from "../state/folder.js";
import { frame, imageDetails, range, rangeIsFixed } from "../state/frame.js";
import { probabilityClass, showsProbability } from "../state/mask.js";
import { Button, NumberField, setter } from "../widgets/controls.js";
import { formatValue, percent, unitLabel } from "../widgets/format.js";
import { PROBABILITY_PALETTE } from "./layers.js";

export function ColourBar() {
  if (!frame.value) return <div class="colour-bar column" />;
  if (showsProbability.value) {
    return (
      <div class="colour-bar column">
        <span class="clipped muted">{classes.value[probabilityClass.value]}</span>
        <Ramp name={PROBABILITY_PALETTE} low={0} high={1} format={percent} />
      </div>
    );
  }
  const release = () => setter(fixedRange)(undefined);
  return (
    <div class="colour-bar column">
      <span class="muted">
        {unitLabel(frame.value.unit)} {imageDetails.value?.basis === "estimated" && "estimated"}
      </span>
      <RangeEnd end="high" label="Top of the range" />
      <Ramp name={palette.value} {...range.value} format={String} />
      <RangeEnd end="low" label="Bottom of the range" />
      <Button
        label="Auto"
        title="Fit the range to each image"
        disabled={!rangeIsFixed.value}
        onClick={release}
      />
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
  /** An end that is typed past the other takes that one along, since the other is usually typed next. */
  function change(value?: number): boolean {
    if (value === undefined) return false;
    const span = range.value.high - range.value.low;
    const [low, high] = end === "low" ? [value, range.value.high] : [range.value.low, value];
    const pushed = end === "low" ? { low, high: low + span } : { low: high - span, high };
    fixedRange.value = { unit, ...(low < high ? { low, high } : pushed) };
    return true;
  }
  return <NumberField label={label} value={Number(formatValue(range.value[end], unit))} onChange={change} />;
}
