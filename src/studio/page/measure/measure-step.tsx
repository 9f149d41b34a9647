import { counted } from "../../../core/wording.js";
import type { Changes } from "../../protocol.js";
import { status } from "../state/folder.js";
import { changes, results, resultsAreBeingChecked, resultsFailure, updateResults } from "../state/results.js";
import { Button } from "../widgets/controls.js";
import { ResultChart } from "./result-chart.js";
import { ResultTable } from "./result-table.js";
import { RunPanel } from "./run-panel.js";

export function MeasureStep() {
  return (
    <main class="measure-step" aria-busy={resultsAreBeingChecked.value || !!status.value.job}>
      <RunPanel />
      {results.value ? (
        <section class="results">
          <Currency />
          <ResultChart rows={results.value.rows} />
          <ResultTable rows={results.value.rows} />
        </section>
      ) : (
        <p class="placeholder">
          {resultsFailure.value ??
            "A table and a chart of every region appear here once the folder is measured."}
        </p>
      )}
    </main>
  );
}

/** Says whether the results are those of the folder as it is now. */
function Currency() {
  const byCommand = !results.value?.model;
  const known = changes.value;
  if (known && !known.current) {
    return (
      <div class="currency row outdated" role="status">
        <p>
          <b>Out of date.</b> {describeChanges(known, byCommand)}
        </p>
        {!byCommand && (
          <Button label="Update" class="primary" disabled={!!status.value.job} onClick={updateResults} />
        )}
      </div>
    );
  }
  const omitted = results.value?.omissions.length ?? 0;
  const isChecked = known && !resultsAreBeingChecked.value;
  return (
    <p class="currency row muted" role="status">
      {isChecked
        ? `Up to date with the images, labels and settings.${omitted ? ` Not measured: ${counted(omitted, "file")}.` : ""}`
        : (resultsFailure.value ?? "Checking for changes…")}
    </p>
  );
}

function describeChanges({ settings, model, changed, added, removed }: Changes, byCommand: boolean): string {
  const everything = settings || model;
  const general = byCommand
    ? "A command wrote these results, with its own model and settings."
    : "The settings, the class names, the model or the version of thermologit have changed.";
  const sentences = [
    everything && general,
    !everything &&
      changed.length > 0 &&
      `Changed since (the file, its labels or its regions): ${counted(changed.length, "image")}.`,
    added.length > 0 && `Not measured yet: ${counted(added.length, "new image")}.`,
    removed.length > 0 && `Removed since: ${counted(removed.length, "image")}.`,
  ];
  return sentences.filter(Boolean).join(" ");
}
