import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { counted } from "../../../core/wording.js";
import type { Size } from "../../../labels/index.js";
import type { ResultRow } from "../../protocol.js";
import { remembered } from "../state/choices.js";
import { changes } from "../state/results.js";
import { type Choice, type Choices, Segmented, Select, setter } from "../widgets/controls.js";
import { classCss, formatValue, percent, unitLabel } from "../widgets/format.js";
import { useSize } from "../widgets/long-list.js";
import {
  chartedUnit,
  type Dot,
  layOutChart,
  MARGIN,
  nearestDot,
  placeRows,
  type Quantity,
  STILLS,
  seriesOf,
} from "./chart-layout.js";
import { isOutdated, openRow } from "./result-table.js";

const QUANTITIES: readonly Choice<Quantity>[] = [
  { value: "mean", label: "Mean" },
  { value: "max", label: "Max" },
  { value: "min", label: "Min" },
  { value: "pixels", label: "Area" },
  { value: "count", label: "Count" },
  { value: "confidence", label: "Confidence" },
];
const REACH = 24;
const MOST_KEYS = 8;

const quantity = remembered<Quantity>("quantity", "mean");
const chosenSeries = remembered("series", STILLS);

export function ResultChart({ rows: all }: { rows: readonly ResultRow[] }) {
  const series = useMemo(() => [...new Set(all.map(seriesOf))], [all]);
  const shownSeries = series.includes(chosenSeries.value) ? chosenSeries.value : series[0];
  const rows = useMemo(() => all.filter((row) => seriesOf(row) === shownSeries), [all, shownSeries]);
  const choices = useMemo(
    () => QUANTITIES.filter(({ value }) => rows.some((row) => row[value] !== undefined)),
    [rows],
  );
  const names = useMemo(() => [...new Map(rows.map((row) => [row.class, row.classIndex]))], [rows]);
  const { axis } = useMemo(() => placeRows(rows), [rows]);
  const shown = choices.find(({ value }) => value === quantity.value) ?? QUANTITIES[0];
  const unit = chartedUnit(rows, shown.value);
  const named: Choices = series.map((name) => [name, name === STILLS ? "Still images" : name]);
  return (
    <figure class="result-chart column">
      <figcaption class="row">
        <b>
          {shown.label} by {axis}
          {unit && `, ${unitLabel(unit)}`}
        </b>
        {series.length > 1 && (
          <Select label="Series" value={shownSeries} choices={named} onChange={setter(chosenSeries)} />
        )}
        <span class="spacer" />
        <Segmented chosen={quantity} choices={choices} />
      </figcaption>
      <Plot rows={rows} shown={shown.value} />
      <p class="row keys muted">
        {names.slice(0, MOST_KEYS).map(([name, index]) => (
          <span key={name} class="key clipped" style={{ "--colour": classCss(index) }}>
            {name}
          </span>
        ))}
        {rows.some((row) => row.corrected) && <span class="key ringed">corrected</span>}
        <span class="spacer" />
        <small class="clipped">
          {unit && rows.some((row) => row.unit !== unit)
            ? "Relative values are left out"
            : "Click a dot or a row to check its mask"}
        </small>
      </p>
    </figure>
  );
}

function Plot({ rows, shown }: { rows: readonly ResultRow[]; shown: Quantity }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSize(canvas);
  const { axis, x, y, dots } = useMemo(() => layOutChart(rows, shown, size), [rows, shown, size]);
  const [hovered, setHovered] = useState<Dot>();
  useEffect(() => {
    if (canvas.current) drawDots(canvas.current, dots, size);
  }, [dots, size, changes.value]);
  const dotAt = (event: MouseEvent) => nearestDot(dots, event.offsetX, event.offsetY, REACH);
  function open(event: MouseEvent): void {
    const dot = dotAt(event);
    if (dot) openRow(dot.row);
  }
  return (
    <div class="plot">
      <svg aria-hidden="true">
        {y.ticks(5).map((tick) => (
          <g key={tick} transform={`translate(0 ${y(tick)})`}>
            <line x1={MARGIN.left} x2={size.width - MARGIN.right} />
            <text x={MARGIN.left - 8} dy="0.32em" text-anchor="end">
              {shown === "confidence" ? percent(tick) : tick}
            </text>
          </g>
        ))}
        {x
          .ticks(size.width / 100)
          .filter((tick) => axis === "time" || Number.isInteger(tick))
          .map((tick) => (
            <text key={tick} x={x(tick)} y={size.height - 8} text-anchor="middle">
              {axis === "time" ? `${tick} s` : tick}
            </text>
          ))}
        {hovered && <circle cx={hovered.x} cy={hovered.y} r={8} />}
      </svg>
      <canvas
        ref={canvas}
        style={{ cursor: hovered ? "pointer" : "default" }}
        onPointerMove={(event) => setHovered(dotAt(event))}
        onPointerLeave={() => setHovered(undefined)}
        onClick={open}
      />
      {hovered && <Tip dot={hovered} shown={shown} onLeft={hovered.x > size.width / 2} />}
    </div>
  );
}

function describeValue(row: ResultRow, shown: Quantity): string {
  if (shown === "pixels") return counted(row.pixels, "pixel");
  if (shown === "count") return counted(row.count ?? 0, "object");
  if (shown === "confidence") return `confidence ${percent(row.confidence ?? 0)}`;
  return `${shown} ${formatValue(row[shown], row.unit, 2)} ${unitLabel(row.unit)}`;
}

function Tip({ dot: { row, x, y }, shown, onLeft }: { dot: Dot; shown: Quantity; onLeft: boolean }) {
  return (
    <p class={onLeft ? "tip left" : "tip"} style={{ left: `${x}px`, top: `${y}px` }}>
      {row.image}
      {row.inVideo && `, frame ${row.frame}`}
      <small class="muted">
        {row.class}: {describeValue(row, shown)}
        {isOutdated(row) ? ", out of date" : row.corrected && ", corrected"}
      </small>
    </p>
  );
}

/** On a canvas, since a video gives more dots than a page can hold elements. Corrected ones are ringed. */
function drawDots(canvas: HTMLCanvasElement, dots: readonly Dot[], { width, height }: Size): void {
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const context = canvas.getContext("2d");
  if (!context) return;
  context.scale(devicePixelRatio, devicePixelRatio);
  context.strokeStyle = "white";
  context.lineWidth = 2;
  const radius = dots.length > 300 ? 2 : 4;
  for (const { row, x, y } of dots) {
    context.globalAlpha = isOutdated(row) ? 0.3 : 1;
    context.fillStyle = classCss(row.classIndex);
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fill();
    if (row.corrected) context.stroke();
  }
}
