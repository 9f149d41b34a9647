import type { ComponentChild } from "preact";
import { frameKey } from "../../protocol.js";
import { Weights } from "../panel/weights.js";
import { activeClass, chooseClass, isDrawingTool, tool } from "../state/choices.js";
import { fillWithBackground } from "../state/editing.js";
import {
  canMeasure,
  changeSetting,
  classes,
  hasBackground,
  hasThreshold,
  labelsByFrame,
  paintedClasses,
  settings,
  status,
  usesSavedModel,
} from "../state/folder.js";
import { frame, labelProblem, labelsAreComplete } from "../state/frame.js";
import { mask, maskProblem } from "../state/mask.js";
import {
  acceptOutline,
  canOutline,
  objectOutline,
  outlineFailure,
  outlineIsComing,
  prompt,
  takeBackClick,
} from "../state/object-outline.js";
import { goToStep, reviewing } from "../state/place.js";
import { Button } from "../widgets/controls.js";

const DRAWING_ADVICE = {
  box: "Drag a box to measure it. Drag a marked corner to change one.",
  spot: "Click a pixel to measure it. Drag a spot to move it.",
  line: "Drag a line to see its profile. Drag an end to change one.",
};

/** One line above the image, which always says what to do next. */
export function Hint() {
  const problem =
    labelProblem.value ?? (tool.value === "object" ? outlineFailure.value : undefined) ?? maskProblem.value;
  const tone = problem ? "bad" : !canMeasure.value || reviewing.value || missingClass() >= 0 ? "strong" : "";
  return (
    <div class={`hint row ${tone}`} role="status">
      {frame.value && (problem ? <p title={problem}>{problem}</p> : advice())}
      {reviewing.value && !prompt.value && (
        <Button label="Back to the results" onClick={() => goToStep("measure")} />
      )}
    </div>
  );
}

/** The class without which the model cannot learn, or would call every pixel a region. */
function missingClass(): number {
  const painted = paintedClasses.value;
  if (painted.size === 0 || usesSavedModel.value) return -1;
  if (painted.size === 1) return classes.value.findIndex((_, index) => !painted.has(index));
  return hasBackground.value && !painted.has(0) ? 0 : -1;
}

function advice(): ComponentChild {
  if (tool.value === "object" && (prompt.value || !reviewing.value)) return <ObjectAdvice />;
  if (reviewing.value) return <p>{describeMeasuredMask()}</p>;
  if (hasThreshold.value && status.value.hasRois && mask.value?.regions.length === 0)
    return (
      <p>
        Other images have drawn regions, so the threshold holds only inside such. Draw one here, or remove
        those.
      </p>
    );
  if (isDrawingTool(tool.value)) return <p>{DRAWING_ADVICE[tool.value]}</p>;
  if (settings.value.model === "none") return <NoModel />;
  if (missingClass() >= 0) return <MissingClass index={missingClass()} />;
  if (tool.value === "polygon")
    return <p>Click each corner. Double-click or Enter fills the shape; Esc drops it.</p>;
  if (labelsAreComplete.value)
    return <p>This is a whole mask, and is measured as it stands. Touch it up with any tool.</p>;
  if (usesSavedModel.value)
    return <p>This is the saved model’s mask. Strokes correct it on this image only.</p>;
  if (paintedClasses.value.size === 0)
    return <p>Start here: paint a stroke inside what you want to measure, or outline it with Object.</p>;
  if (status.value.labelled.length < 3)
    return <p>Paint where the outline is wrong, then do the same on a few more images.</p>;
  return <p>Paint where the outline is wrong. When new images come out right, measure the folder.</p>;
}

function MissingClass({ index }: { index: number }) {
  return (
    <>
      <p>
        {index === 0 && hasBackground.value
          ? "Now paint some background: anything that is not to be measured, above all what looks like it."
          : `Now paint some “${classes.value[index]}”: the model needs two classes to tell apart.`}
      </p>
      {activeClass.value !== index && (
        <Button label={`Paint ${classes.value[index]}`} class="primary" onClick={() => chooseClass(index)} />
      )}
    </>
  );
}

function NoModel() {
  return (
    <>
      <p>“No model” is chosen under Measure, so strokes are saved but not used.</p>
      <Button label="Use the quick model" onClick={() => changeSetting("model", "quick")} />
    </>
  );
}

function ObjectAdvice() {
  if (!canOutline.value)
    return <Weights name="outliner" purpose="This tool outlines an object from a box or a click." />;
  if (prompt.value) {
    return (
      <>
        <p>{objectOutline.value ? "Click what is missing, or what is too much." : "Finding the outline…"}</p>
        <Button label="Undo" title="Take back the last click (Backspace)" onClick={takeBackClick} />
        <Button
          label={`Accept as ${classes.value[activeClass.value]}`}
          class="primary"
          title="Make it a label (Enter)"
          onClick={acceptOutline}
        />
      </>
    );
  }
  const hasRegion =
    frame.value && labelsByFrame.value.get(frameKey(frame.value.address))?.classes.some(Boolean);
  if (!hasRegion || labelsAreComplete.value || !hasBackground.value)
    return <p>Drag a box around one object, or click on it.{outlineIsComing.value && " Getting ready…"}</p>;
  return (
    <>
      <p>Outline the next object. If there is none:</p>
      <Button label="The rest is background" class="primary" onClick={fillWithBackground} />
    </>
  );
}

function describeMeasuredMask(): string | undefined {
  if (!mask.value) return undefined;
  if (!mask.value.takesLabels) return mask.value.indexes && "This is the mask that was measured.";
  return labelsAreComplete.value
    ? "Corrected: this mask replaces the predicted one in the results."
    : "This is the mask that was measured. Paint on it to correct it.";
}
