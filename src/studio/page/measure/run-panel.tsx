import { signal } from "@preact/signals";
import { counted } from "../../../core/wording.js";
import type { Download, JobProgress, ModelKind } from "../../protocol.js";
import { canLearn, command, folder, status } from "../state/folder.js";
import { results } from "../state/results.js";
import { addressOf } from "../state/server.js";
import { Problems } from "../widgets/controls.js";
import { percent } from "../widgets/format.js";
import { Icon } from "../widgets/icon.js";

const DOWNLOAD_NAMES: readonly [Download, string][] = [
  ["regions.csv", "Table (CSV)"],
  ["regions.xlsx", "Table (Excel)"],
  ["masks.zip", "Masks"],
  ["model.json", "Model"],
];

const chosenModel = signal<ModelKind | undefined>(undefined);

export function RunPanel() {
  const { job, jobFailure, fullModel, run } = status.value;
  const model = chosenModel.value ?? (fullModel ? "full" : "quick");
  const trains = model === "full" && (!fullModel || fullModel.outdated);
  const images = counted(folder.value.images.length, "image");
  return (
    <aside class="panel run-panel">
      <section>
        <h2>Model</h2>
        <ModelChoice
          kind="quick"
          chosen={model}
          title="Quick model"
          about="The one that you saw while painting."
        />
        <ModelChoice kind="full" chosen={model} title="Full model" about={describeFullModel()} />
        {job ? (
          <Progress job={job} />
        ) : (
          <button
            type="button"
            class="primary"
            disabled={!canLearn.value}
            onClick={() => command("measure", { model })}
          >
            {trains ? "Train, then measure" : "Measure"} {images}
          </button>
        )}
        {!canLearn.value && <p class="muted">First paint strokes of two classes, under Label.</p>}
        {jobFailure && (
          <p class="bad message" role="alert">
            {jobFailure}
          </p>
        )}
      </section>
      {run && results.value && <Downloads />}
      <section>
        <h2>{run ? "Also saved in" : "Results will be saved in"}</h2>
        <p class="path muted">{folder.value.resultsPath}</p>
      </section>
    </aside>
  );
}

function describeFullModel(): string {
  const { fullModel } = status.value;
  if (!fullModel) return "More accurate. Takes a few minutes to train.";
  return fullModel.outdated
    ? "Labels or settings have changed, so it will be trained again."
    : "Trained and ready.";
}

function ModelChoice(props: { kind: ModelKind; chosen: ModelKind; title: string; about: string }) {
  return (
    <label class="model-choice">
      <input
        type="radio"
        name="model"
        checked={props.kind === props.chosen}
        disabled={status.value.job !== undefined}
        onChange={() => {
          chosenModel.value = props.kind;
        }}
      />
      <b>{props.title}</b>
      <small class="muted">{props.about}</small>
    </label>
  );
}

function Progress({ job }: { job: JobProgress }) {
  return (
    <div class="job">
      <p class="row">
        <b>{job.kind === "train" ? "Training" : "Measuring"}</b> {percent(job.fraction)}
        <span class="spacer" />
        <button type="button" onClick={() => command("cancel")}>
          Cancel
        </button>
      </p>
      <progress value={job.fraction} />
      <small class="clipped muted">{job.phase}</small>
    </div>
  );
}

function Downloads() {
  const { run, job } = status.value;
  const current = !job && !run?.lacksCorrections;
  return (
    <section>
      <h2>Results of the {run?.model} model</h2>
      {run?.outdated && (
        <p class="muted">Labels or settings have changed since. Measure again to use them.</p>
      )}
      <div class="downloads">
        {DOWNLOAD_NAMES.map(([file, name]) => (
          <a
            key={file}
            class="button"
            href={current ? addressOf("download", { file }) : undefined}
            download={file}
          >
            <Icon name="download" /> {name}
          </a>
        ))}
      </div>
      <Problems noun="file" about="not measured" problems={results.value?.omissions ?? []} />
      <Problems noun="warning" about="on the files" problems={results.value?.warnings ?? []} />
    </section>
  );
}
