import { signal } from "@preact/signals";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { ResultRow } from "../../protocol.js";
import { reviewFrame } from "../state/choices.js";
import { type Choice, Segmented } from "../widgets/controls.js";
import { classCss, formatValue, percent, unitLabel } from "../widgets/format.js";
import { type Size, useSize } from "../widgets/use-size.js";
import { chartedUnit, type Dot, layOutChart, MARGIN, nearestDot, type Quantity } from "./chart-layout.js";

const QUANTITIES: readonly Choice<Quantity>[] = [
  { value: "mean", label: "Mean" },
  { value: "max", label: "Max" },
  { value: "min", label: "Min" },
  { value: "pixels", label: "Area" },
  { value: "confidence", label: "Confidence" },
];
const REACH = 24;

const quantity = signal<Quantity>("mean");

export function ResultChart({ rows }: { rows: readonly ResultRow[] }) {
  const unit = chartedUnit(rows, quantity.value);
  const names = useMemo(() => [...new Map(rows.map((row) => [row.class, row.classIndex]))], [rows]);
  const isPartial = unit !== undefined && rows.some((row) => row.unit !== unit);
  const label = QUANTITIES.find(({ value }) => value === quantity.value)?.label;
  return (
    <figure class="result-chart">
      <figcaption class="row">
        <b>
          {label} by image{unit && `, ${unitLabel(unit)}`}
        </b>
        {names.map(([name, index]) => (
          <span key={name} class="key clipped muted" style={{ "--colour": classCss(index) }}>
            {name}
          </span>
        ))}
        {rows.some((row) => row.corrected) && <span class="key ringed muted">corrected</span>}
        <span class="spacer" />
        <small class="clipped muted">
          {isPartial ? "Relative values are left out" : "Click a dot or a row to check its mask"}
        </small>
        <Segmented chosen={quantity} choices={QUANTITIES} />
      </figcaption>
      <Plot rows={rows} shown={quantity.value} />
    </figure>
  );
}

function Plot({ rows, shown }: { rows: readonly ResultRow[]; shown: Quantity }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSize(canvas);
  const { x, y, dots } = useMemo(() => layOutChart(rows, shown, size), [rows, shown, size]);
  const [hovered, setHovered] = useState<Dot>();
  useEffect(() => {
    if (canvas.current) drawDots(canvas.current, dots, size);
  }, [dots, size]);
  const dotAt = (event: MouseEvent) => nearestDot(dots, event.offsetX, event.offsetY, REACH);
  function open(event: MouseEvent): void {
    const dot = dotAt(event);
    if (dot) reviewFrame(dot.row);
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
          .ticks(10)
          .filter(Number.isInteger)
          .map((tick) => (
            <text key={tick} x={x(tick)} y={size.height - 8} text-anchor="middle">
              {tick}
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
      {hovered && <Tip dot={hovered} onLeft={hovered.x > size.width / 2} />}
    </div>
  );
}

function Tip({ dot: { row, x, y }, onLeft }: { dot: Dot; onLeft: boolean }) {
  return (
    <p class={onLeft ? "tip left" : "tip"} style={{ left: `${x}px`, top: `${y}px` }}>
      {row.image}
      {row.frame > 0 && `, frame ${row.frame}`}
      <small class="muted">
        {row.class}: mean {formatValue(row.mean, row.unit, 2)} {unitLabel(row.unit)}
        {row.corrected && ", corrected"}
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
    context.fillStyle = classCss(row.classIndex);
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fill();
    if (row.corrected) context.stroke();
  }
}
