import type { ComponentChildren } from "preact";
import { counted } from "../../../core/wording.js";
import type { Download, JobProgress, ModelKind, Results } from "../../protocol.js";
import { Attach, StudySettings } from "../panel/settings.js";
import {
  canTrain,
  changeSetting,
  command,
  folder,
  hasThreshold,
  images,
  settings,
  status,
} from "../state/folder.js";
import { changes, results } from "../state/results.js";
import { addressOf } from "../state/server.js";
import { Button, Problems } from "../widgets/controls.js";
import { percent } from "../widgets/format.js";
import { Icon } from "../widgets/icon.js";

const DOWNLOAD_NAMES: Readonly<Record<Download, string>> = {
  "regions.csv": "Table (CSV)",
  "regions.xlsx": "Table (Excel)",
  "profiles.csv": "Profiles",
  "masks.zip": "Masks",
  "model.json": "Model",
};

/** What a kind of model still needs before it can measure. */
function lacking(kind: ModelKind): string | false {
  const { attached, hasRois } = status.value;
  if (kind === "saved") return !attached.savedModel && "First choose the model’s file.";
  if (kind === "none") return !hasRois && !hasThreshold.value && "First draw a region, or set a threshold.";
  return !canTrain.value && "First paint strokes of two classes, under Label.";
}

function chosenModel(): ModelKind {
  const fallback =
    !canTrain.value && !lacking("none") ? "none" : status.value.hasFullModel ? "full" : "quick";
  return settings.value.model ?? fallback;
}

const fullModelIsCurrent = () => status.value.hasFullModel && !changes.value?.outdatedModels.includes("full");

export function RunPanel() {
  const { job, jobFailure } = status.value;
  const model = chosenModel();
  const trains = model === "full" && !fullModelIsCurrent();
  return (
    <aside class="panel run-panel scrolling">
      <section class="stack">
        <h2>Model</h2>
        <ModelChoice
          kind="quick"
          title="Quick model"
          about={`The one that you saw while painting.${status.value.features ? " About a second an image." : ""}`}
        />
        <ModelChoice kind="full" title="Full model" about={describeFullModel()} />
        <ModelChoice kind="saved" title="Saved model" about="A model.json from another folder.">
          <Attach kind="savedModel" label="Choose its file…" accept=".json" />
        </ModelChoice>
        <ModelChoice kind="none" title="No model" about="Only drawn regions and the threshold." />
        {/* It keeps its place during a job, so the second click of a double-click cannot land on Cancel. */}
        <Button
          label={`${trains ? "Train, then measure" : "Measure"} ${counted(images.value.length, "image")}`}
          class="primary"
          disabled={!!job || !!lacking(model)}
          onClick={() => command("measure", { model })}
        />
        {job && <Progress job={job} />}
        {lacking(model) && <small class="muted">{lacking(model)}</small>}
        {jobFailure && (
          <p class="bad message" role="alert">
            {jobFailure}
          </p>
        )}
      </section>
      {results.value && <Downloads results={results.value} />}
      <StudySettings />
      <section class="stack">
        <h2>{results.value ? "Also saved in" : "Results will be saved in"}</h2>
        <p class="path muted">{folder.resultsPath}</p>
      </section>
    </aside>
  );
}

function describeFullModel(): string {
  if (!status.value.hasFullModel) return "More accurate. Takes a few minutes to train.";
  return fullModelIsCurrent()
    ? "Trained and ready."
    : "The labelled images have changed, so it will be trained again.";
}

function ModelChoice(props: { kind: ModelKind; title: string; about: string; children?: ComponentChildren }) {
  const isChosen = props.kind === chosenModel();
  return (
    <div class="model-choice card">
      <label class="row" title={props.about}>
        <input
          type="radio"
          name="model"
          checked={isChosen}
          disabled={status.value.job !== undefined}
          onChange={() => changeSetting("model", props.kind)}
        />
        <b>{props.title}</b>
      </label>
      {isChosen && <small class="muted">{props.about}</small>}
      {isChosen && props.children}
    </div>
  );
}

function Progress({ job }: { job: JobProgress }) {
  return (
    <div class="job stack">
      <p class="row">
        <b>{job.kind === "train" ? "Training" : "Measuring"}</b> {percent(job.fraction)}
        <span class="spacer" />
        <Button label="Cancel" onClick={() => command("cancel")} />
      </p>
      <progress value={job.fraction} />
      <small class="clipped muted">{job.phase}</small>
    </div>
  );
}

function Downloads({
  results: { model, aboutModel, downloads, hasReport, omissions, warnings },
}: {
  results: Results;
}) {
  return (
    <section class="stack">
      <h2>{model && model !== "none" ? `Results of the ${model} model` : "Results"}</h2>
      {changes.value?.outdatedModels.includes("run") && (
        <small class="muted">
          This model has not learned from your latest labels. Measure again to let it.
        </small>
      )}
      {hasReport && (
        <a class="button" href={addressOf("report")} target="_blank" rel="noreferrer">
          <Icon name="report" /> Open the report
        </a>
      )}
      <div class="downloads">
        {downloads.map((file) => (
          <a key={file} class="button" href={addressOf("download", { file })} download>
            <Icon name="download" /> {DOWNLOAD_NAMES[file]}
          </a>
        ))}
      </div>
      <Problems noun="note" about="on the model" problems={aboutModel} />
      <Problems noun="file" about="not measured" problems={omissions} />
      <Problems noun="warning" about="on the files" problems={warnings} />
    </section>
  );
}
