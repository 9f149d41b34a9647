import type { ComponentChild } from "preact";
import { activeClass, chooseClass, goToStep, reviewing, tool } from "../state/choices.js";
import { canLearn, classes, hasBackground, paintedClasses, status } from "../state/folder.js";
import { frame, labelProblem, labelsAreComplete } from "../state/frame.js";
import { maskProblem } from "../state/mask.js";

/** One line above the image, which always says what to do next. */
export function Hint() {
  const problem = labelProblem.value ?? maskProblem.value;
  const tone = problem ? "bad" : !canLearn.value || reviewing.value ? "strong" : "";
  return (
    <div class={`hint ${tone}`} role="status">
      {frame.value && (problem ? <p title={problem}>{problem}</p> : advice())}
    </div>
  );
}

function advice(): ComponentChild {
  if (reviewing.value) return <Review />;
  if (paintedClasses.value.size === 1) return <SecondClass />;
  if (tool.value === "polygon")
    return <p>Click each corner. Double-click or Enter fills the shape; Esc drops it.</p>;
  if (paintedClasses.value.size === 0)
    return <p>Start here: paint a stroke inside the thing that you want to measure.</p>;
  if (labelsAreComplete.value)
    return <p>This is a whole mask, and is measured as it stands. Touch it up with any tool.</p>;
  if (status.value.labelled.length < 3)
    return <p>Paint where the outline is wrong, then do the same on a few more images.</p>;
  return <p>Paint where the outline is wrong. When new images come out right, measure the folder.</p>;
}

function SecondClass() {
  const missing = classes.value.findIndex((_, index) => !paintedClasses.value.has(index));
  const ready = activeClass.value === missing;
  return (
    <>
      <p>
        {missing === 0 && hasBackground.value
          ? "Now paint some background: anything that is not your region, above all what looks like it."
          : `Now paint some “${classes.value[missing]}”: the model needs two classes to tell apart.`}
      </p>
      {!ready && (
        <button type="button" class="primary" onClick={() => chooseClass(missing)}>
          <span class="clipped">Paint {classes.value[missing]}</span>
        </button>
      )}
    </>
  );
}

function Review() {
  return (
    <>
      <p>
        {labelsAreComplete.value
          ? "Corrected: this mask replaces the predicted one in the results."
          : "This is the mask that was measured. Paint on it to correct it."}
      </p>
      <button type="button" onClick={() => goToStep("measure")}>
        Back to the results
      </button>
    </>
  );
}
