import { useLayoutEffect, useRef } from "preact/hooks";
import { UNLABELLED } from "../../../labels/label-map.js";
import { activeClass, brushDiameter, overlaysHidden, tool } from "../state/choices.js";
import { canPaint } from "../state/editing.js";
import { frame, frameFailure, frameIsComing } from "../state/frame.js";
import { mask, maskIsStale } from "../state/mask.js";
import { classCss } from "../widgets/format.js";
import { useSize } from "../widgets/use-size.js";
import { corners, spaceHeld, stageListeners, stroke } from "./gestures.js";
import { LabelLayer, MaskLayer, ThermalLayer } from "./layers.js";
import { pointer, stageSize, viewport } from "./viewport.js";

/** The frame and what lies over it, as stacked layers. A stroke under way redraws only its own line. */
export function Stage() {
  const element = useRef<HTMLDivElement>(null);
  const size = useSize(element);
  useLayoutEffect(() => {
    stageSize.value = size;
  }, [size]);
  const cursor =
    tool.value === "pan" || spaceHeld.value ? "grab" : canPaint.value ? "crosshair" : "not-allowed";
  return (
    <div
      class="stage"
      ref={element}
      style={{ cursor }}
      aria-busy={frameIsComing.value || maskIsStale.value}
      {...stageListeners}
    >
      {frameFailure.value ? <p class="placeholder">{frameFailure.value}</p> : <Sheet />}
    </div>
  );
}

function Sheet() {
  if (!frame.value) return null;
  const { width, height } = frame.value;
  const { x, y, scale } = viewport.value;
  const place = { left: `${x}px`, top: `${y}px`, width: `${width * scale}px`, height: `${height * scale}px` };
  const viewBox = `0 0 ${width} ${height}`;
  return (
    <div class={scale > 3 ? "sheet coarse" : "sheet"} style={place}>
      <ThermalLayer />
      <div hidden={overlaysHidden.value}>
        <MaskLayer />
        <LabelLayer />
        <svg class="outlines" viewBox={viewBox} aria-hidden="true">
          <Outlines />
        </svg>
      </div>
      <svg class="drawing" viewBox={viewBox} aria-hidden="true">
        <StrokeLine />
        <PolygonLine />
        <BrushRing />
      </svg>
    </div>
  );
}

function Outlines() {
  return mask.value?.regions.map(({ classIndex, outline }) => (
    <g key={classIndex}>
      <path class="halo" d={outline} />
      <path d={outline} stroke={classCss(classIndex)} />
    </g>
  ));
}

function StrokeLine() {
  if (!stroke.value) return null;
  const { ink, radius, points } = stroke.value;
  const colour = ink === UNLABELLED ? "black" : classCss(ink);
  return (
    <polyline
      class="stroke"
      points={[points[0], ...points].join(" ")}
      stroke={colour}
      stroke-width={2 * radius}
    />
  );
}

function PolygonLine() {
  const [first] = corners.value;
  if (!first) return null;
  const colour = classCss(activeClass.value);
  const points = [...corners.value, pointer.value ?? first].join(" ");
  return (
    <>
      <polygon points={points} stroke={colour} fill={colour} />
      <circle cx={first[0]} cy={first[1]} r={5 / viewport.value.scale} stroke="white" />
    </>
  );
}

function BrushRing() {
  if (!["brush", "eraser"].includes(tool.value) || spaceHeld.value || !pointer.value) return null;
  const [cx, cy] = pointer.value;
  const ring = { cx, cy, r: brushDiameter.value / 2 / viewport.value.scale };
  return (
    <>
      <circle class="halo" {...ring} />
      <circle {...ring} stroke={tool.value === "eraser" ? "white" : classCss(activeClass.value)} />
    </>
  );
}
