import { counted } from "../../core/wording.js";
import { LabelStep } from "./label/label-step.js";
import { MeasureStep } from "./measure/measure-step.js";
import { goToStep, step } from "./state/choices.js";
import { folder, notice, status } from "./state/folder.js";
import { discardUnsaved, saveFailure, unsaved } from "./state/outbox.js";
import { connection } from "./state/server.js";
import { percent } from "./widgets/format.js";
import { Icon } from "./widgets/icon.js";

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

/** They lie over the page, so that the image does not move under a stroke. */
function Banners() {
  const dismiss = () => {
    notice.value = undefined;
  };
  return (
    <div class="banners">
      <Trouble />
      {notice.value && (
        <div class="banner" role="alert">
          <p>{notice.value}</p>
          <button type="button" onClick={dismiss}>
            Dismiss
          </button>
        </div>
      )}
    </div>
  );
}

function Trouble() {
  const waiting = counted(unsaved.value.length, "edit");
  if (connection.value !== "connected") {
    return (
      <div class="banner bad" role="alert">
        <p>
          {connection.value === "lost"
            ? "The studio has stopped. Start it again on this folder, and open the address that it prints."
            : "This page belongs to an earlier run of the studio. Open the address that the new one printed."}
          {unsaved.value.length > 0 && `\nNot saved yet: ${waiting}, which this browser keeps until then.`}
        </p>
      </div>
    );
  }
  if (!saveFailure.value || unsaved.value.length === 0) return null;
  return (
    <div class="banner bad" role="alert">
      <p>{`${saveFailure.value}\nNot saved yet: ${waiting}. The studio keeps trying.`}</p>
      <button type="button" onClick={() => confirm(`Give up ${waiting} for good?`) && discardUnsaved()}>
        Discard
      </button>
    </div>
  );
}
