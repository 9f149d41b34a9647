import { results, resultsFailure } from "../state/results.js";
import { ResultChart } from "./result-chart.js";
import { ResultTable } from "./result-table.js";
import { RunPanel } from "./run-panel.js";

export function MeasureStep() {
  return (
    <main class="measure-step">
      <RunPanel />
      {results.value ? (
        <section class="results">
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
