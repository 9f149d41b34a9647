import { useLayoutEffect, useRef } from "preact/hooks";
import type { Vertex } from "../../../labels/index.js";
import { UNLABELLED } from "../../../labels/label-map.js";
import { activeClass, brushDiameter, isDrawingTool, overlaysHidden, tool } from "../state/choices.js";
import { canPaint } from "../state/editing.js";
import { frame, frameFailure, frameIsComing } from "../state/frame.js";
import { mask, maskIsStale } from "../state/mask.js";
import { objectOutline, outlineIsComing, prompt } from "../state/object-outline.js";
import { rois } from "../state/rois.js";
import { classCss } from "../widgets/format.js";
import { useSize } from "../widgets/long-list.js";
import { corners, promptBox, spaceHeld, stageListeners, stroke } from "./gestures.js";
import { LabelLayer, MaskLayer, ThermalLayer } from "./layers.js";
import { pointer, stageSize, viewport } from "./viewport.js";

/** More would hide the objects. */
const MOST_NUMBERS = 300;

/** The frame and what lies over it, as stacked layers. A stroke under way redraws only its own line. */
export function Stage() {
  const element = useRef<HTMLDivElement>(null);
  const size = useSize(element);
  useLayoutEffect(() => {
    stageSize.value = size;
  }, [size]);
  const canAct = canPaint.value || isDrawingTool(tool.value);
  const cursor = tool.value === "pan" || spaceHeld.value ? "grab" : canAct ? "crosshair" : "not-allowed";
  return (
    <div
      class="stage"
      ref={element}
      style={{ cursor }}
      aria-busy={frameIsComing.value || maskIsStale.value || outlineIsComing.value}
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
          <ObjectNumbers />
          <DrawnShapes />
        </svg>
      </div>
      <svg class="drawing" viewBox={viewBox} aria-hidden="true">
        <StrokeLine />
        <PolygonLine />
        <PromptMarks />
        <BrushRing />
      </svg>
    </div>
  );
}

/** A line that shows on any colour. */
function Line({ path, colour }: { path: string; colour: string }) {
  return (
    <>
      <path class="halo" d={path} />
      <path d={path} stroke={colour} />
    </>
  );
}

/** Text of the same size at any zoom. */
function Caption({ at: [x, y], centred, text }: { at: Vertex; centred?: boolean; text: string }) {
  return (
    <text
      transform={`translate(${x} ${y}) scale(${1 / viewport.value.scale})`}
      text-anchor={centred ? "middle" : "start"}
      x={centred ? 0 : 7}
      y={centred ? 4 : -7}
    >
      {text}
    </text>
  );
}

function Dot({ at: [cx, cy], colour }: { at: Vertex; colour: string }) {
  return <circle class="dot" cx={cx} cy={cy} r={4.5 / viewport.value.scale} fill={colour} />;
}

function boxPath([[left, top], [right, bottom]]: readonly Vertex[]): string {
  return `M${left} ${top}H${right}V${bottom}H${left}Z`;
}

function Outlines() {
  // While an object is outlined, the model's guess would be taken for it.
  if (prompt.value) return null;
  return mask.value?.regions.map(({ class: name, classIndex, outline }) => (
    <Line key={name} path={outline} colour={classCss(classIndex)} />
  ));
}

function ObjectNumbers() {
  const objects = mask.value?.objects ?? [];
  return (objects.length > MOST_NUMBERS ? [] : objects).map(
    ({ classIndex, part, centroid }) =>
      centroid && (
        <Caption
          key={`${classIndex} ${part}`}
          at={[centroid.x + 0.5, centroid.y + 0.5]}
          text={String(part)}
          centred
        />
      ),
  );
}

function DrawnShapes() {
  return rois.value.map(({ name, kind, points }) => (
    <g key={name}>
      {kind !== "spot" && (
        <Line path={kind === "box" ? boxPath(points) : `M${points.join(" ")}`} colour="white" />
      )}
      {(kind === "spot" || isDrawingTool(tool.value)) &&
        points.map((point, end) => <Dot key={end} at={point} colour="white" />)}
      <Caption at={points[0]} text={name} />
    </g>
  ));
}

function PromptMarks() {
  const box = promptBox.value ?? prompt.value?.box;
  const colour = classCss(activeClass.value);
  const outline = objectOutline.value?.details.outline;
  return (
    <>
      {outline && <path class="object" d={outline} fill={colour} />}
      {outline && <Line path={outline} colour={colour} />}
      {box && <path class="dashed" d={boxPath(box)} />}
      {prompt.value?.points.map(({ x, y, inside }) => (
        <Dot key={`${x} ${y}`} at={[x, y]} colour={inside ? colour : "red"} />
      ))}
    </>
  );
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
