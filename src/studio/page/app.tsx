import { type ComponentChildren, render } from "preact";
import { counted } from "../../core/wording.js";
import { messageOf } from "../protocol.js";
import { LabelStep } from "./label/label-step.js";
import { listenForShortcuts } from "./label/shortcuts.js";
import { MeasureStep } from "./measure/measure-step.js";
import { folder, followStatus, notice, status } from "./state/folder.js";
import {
  discardFailed,
  failed,
  markPort,
  openOutbox,
  saveFailure,
  strandedPort,
  unsaved,
} from "./state/outbox.js";
import { goToStep, step } from "./state/place.js";
import { connection, post, shareToken } from "./state/server.js";
import { Button, setter } from "./widgets/controls.js";
import { percent } from "./widgets/format.js";
import { Icon } from "./widgets/icon.js";

export function start(): void {
  document.title = `${folder.name} · thermologit studio`;
  shareToken(folder.id);
  openOutbox();
  listenForShortcuts();
  render(<App />, document.body);
  void followStatus();
}

function App() {
  const { job } = status.value;
  const measuring = step.value === "measure";
  return (
    <>
      <header>
        <div class="brand row">
          <img src="icon.svg" alt="" />
          <h1>thermologit</h1>
          <span class="clipped muted">{folder.simulated ? "Simulated demo scenes" : folder.name}</span>
        </div>
        <nav>
          <button type="button" aria-pressed={!measuring} onClick={() => goToStep("label")}>
            <i>1</i> Label
          </button>
          <button type="button" aria-pressed={measuring} onClick={() => goToStep("measure")}>
            <i>2</i> Measure {job && <small>{percent(job.fraction)}</small>}
          </button>
        </nav>
        <SaveState />
      </header>
      {/* They lie over the page, so that the image does not move under a stroke. */}
      <div class="banners">
        <Trouble />
        <Notice />
      </div>
      {measuring ? <MeasureStep /> : <LabelStep />}
    </>
  );
}

/** "Saved" only when the server answers, and no page of this browser has an edit that it lacks. */
function SaveState() {
  const isStuck = connection.value === "connected" ? failed.value.length > 0 : unsaved.value.length > 0;
  if (isStuck || strandedPort.value) return <p class="save-state row bad">Not saved</p>;
  if (connection.value !== "connected") return <p class="save-state row bad">Not connected</p>;
  if (unsaved.value.length > 0) return <p class="save-state row muted">Saving…</p>;
  const started = status.value.labelled.length > 0;
  return (
    <p class="save-state row muted" title={folder.labelsPath}>
      {started && <Icon name="check" />}
      {started ? "Labels saved" : "Labels are saved as you paint"}
    </p>
  );
}

function Banner({ text, bad, children }: { text: string; bad?: boolean; children?: ComponentChildren }) {
  return (
    <div class={bad ? "banner row bad" : "banner row"} role="alert">
      <p>{text}</p>
      {children}
    </div>
  );
}

function Notice() {
  if (!notice.value) return null;
  return (
    <Banner text={notice.value}>
      <Button label="Dismiss" onClick={() => setter(notice)(undefined)} />
    </Banner>
  );
}

function Trouble() {
  if (connection.value !== "connected") {
    const cause =
      connection.value === "lost"
        ? "The studio has stopped. Start it again on this folder, and open the address that it prints."
        : "This page belongs to an earlier run of the studio. Open the address that the new one printed.";
    const kept = `\nNot saved yet: ${counted(unsaved.value.length, "edit")}, which this browser keeps until then.`;
    return <Banner bad text={unsaved.value.length > 0 ? cause + kept : cause} />;
  }
  if (saveFailure.value) {
    const edits = counted(failed.value.length, "edit");
    return (
      <Banner bad text={`${saveFailure.value}\nNot saved yet: ${edits}. The studio keeps trying.`}>
        <Button label="Discard" onClick={() => confirm(`Give up ${edits} for good?`) && discardFailed()} />
      </Banner>
    );
  }
  const port = strandedPort.value;
  if (!port) return null;
  return (
    <Banner
      bad
      text={`This browser has strokes that were not saved when the studio stopped on port ${port}.`}
    >
      <Button label="Save them now" class="primary" onClick={() => moveToPort(port)} />
      <Button label="Ignore" onClick={() => markPort(port, false)} />
    </Banner>
  );
}

/** Only a page at that port can reach the edits, so the server opens it too. */
async function moveToPort(port: number): Promise<void> {
  try {
    await post("listen", { port });
    location.port = String(port);
  } catch (error) {
    notice.value = messageOf(error);
  }
}
