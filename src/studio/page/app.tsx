import { Banners } from "./banners.js";
import { LabelStep } from "./label/label-step.js";
import { MeasureStep } from "./measure/measure-step.js";
import { goToStep, step } from "./state/choices.js";
import { folder, status } from "./state/folder.js";
import { saveFailure, unsaved } from "./state/outbox.js";
import { Icon } from "./widgets/icon.js";
import { percent } from "./widgets/numbers.js";

export function App() {
  const { name, simulated } = folder.value;
  const { job } = status.value;
  return (
    <>
      <header>
        <div class="brand">
          <img src="icon.svg" alt="" />
          <h1>thermologit</h1>
          <span class="clipped muted">{simulated ? "Simulated demo scenes" : name}</span>
        </div>
        <nav>
          <button type="button" aria-pressed={step.value === "label"} onClick={() => goToStep("label")}>
            <i>1</i> Label
          </button>
          <button type="button" aria-pressed={step.value === "measure"} onClick={() => goToStep("measure")}>
            <i>2</i> Measure {job && <small>{percent(job.fraction)}</small>}
          </button>
        </nav>
        <SaveState />
      </header>
      <Banners />
      {step.value === "label" ? <LabelStep /> : <MeasureStep />}
    </>
  );
}

function SaveState() {
  if (saveFailure.value) return <p class="save-state bad">Not saved</p>;
  if (unsaved.value.length > 0) return <p class="save-state muted">Saving…</p>;
  const started = status.value.labelled.length > 0;
  return (
    <p class="save-state muted" title={folder.value.labelsPath}>
      {started && <Icon name="check" />}
      {started ? "Labels saved" : "Labels are saved as you paint"}
    </p>
  );
}
