import { BRUSH_LIMITS, brushDiameter, type Tool, tool, type View, view } from "../state/choices.js";
import { canClear, canRedo, canUndo, clearLabels, redo, undo } from "../state/editing.js";
import { type Choice, IconButton, Segmented, setter } from "../widgets/controls.js";

const LABELLING_TOOLS: readonly Choice<Tool>[] = [
  { value: "brush", icon: "brush", label: "Brush", title: "Paint strokes for the model to learn from (B)" },
  { value: "object", icon: "object", label: "Object", title: "Outline an object from a box or a click (W)" },
  { value: "polygon", icon: "polygon", label: "Polygon", title: "Fill a polygon (P)" },
  { value: "eraser", icon: "eraser", label: "Eraser", title: "Erase labels (E)" },
];

const DRAWING_TOOLS: readonly Choice<Tool>[] = [
  { value: "box", icon: "box", label: "Box", title: "Measure a box (R)" },
  { value: "spot", icon: "spot", label: "Spot", title: "Measure one pixel (S)" },
  { value: "line", icon: "line", label: "Line", title: "Measure along a line (L)" },
];

const PAN: Choice<Tool> = { value: "pan", icon: "pan", label: "Pan", title: "Pan (H, or hold Space)" };

const VIEWS: readonly Choice<View>[] = [
  { value: "outline", label: "Outline", title: "The mask's edge (V)" },
  { value: "fill", label: "Fill", title: "The mask's area (V)" },
  { value: "probability", label: "Probability", title: "How sure the model is of each pixel (V)" },
];

export function Tools() {
  return (
    <div class="tools column">
      <Segmented chosen={tool} choices={LABELLING_TOOLS} />
      <Segmented chosen={tool} choices={DRAWING_TOOLS} />
      <Segmented chosen={tool} choices={[PAN]} />
    </div>
  );
}

export function Toolbar() {
  return (
    <div class="toolbar row">
      <label class="brush-size row muted" title="Brush size ([ and ])">
        Size
        <input
          type="range"
          {...BRUSH_LIMITS}
          value={brushDiameter.value}
          onInput={(event) => setter(brushDiameter)(event.currentTarget.valueAsNumber)}
        />
      </label>
      <div class="buttons">
        <IconButton icon="undo" label="Undo (Ctrl+Z)" disabled={!canUndo.value} onClick={undo} />
        <IconButton icon="redo" label="Redo (Ctrl+Shift+Z)" disabled={!canRedo.value} onClick={redo} />
        <IconButton
          icon="clear"
          label="Clear this image's labels"
          disabled={!canClear.value}
          onClick={clearLabels}
        />
      </div>
      <span class="spacer" />
      <Segmented chosen={view} choices={VIEWS} />
    </div>
  );
}
