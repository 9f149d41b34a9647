import { signal } from "@preact/signals";
import { counted } from "../../../core/wording.js";
import { type DoubtSearch, messageOf } from "../../protocol.js";
import { address, goToStep, openFrame, reviewing } from "../state/choices.js";
import { acceptMask, canAccept } from "../state/editing.js";
import { canLearn, folder, notice, status } from "../state/folder.js";
import { frame } from "../state/frame.js";
import { mask, maskIsStale } from "../state/mask.js";
import { post } from "../state/server.js";
import { Problems } from "../widgets/controls.js";
import { percent } from "../widgets/format.js";
import { Icon } from "../widgets/icon.js";

const doubtSearch = signal<DoubtSearch | undefined>(undefined);

let goOn = false;

/** Called again during a long search, it settles for the most doubtful frame so far. */
export async function openNextDoubtful(): Promise<void> {
  goOn = !doubtSearch.value && canLearn.value;
  if (!goOn) return;
  const from = address.value;
  let search: DoubtSearch = { checked: 0, total: 0 };
  try {
    do {
      doubtSearch.value = search;
      search = await post<DoubtSearch>("doubtful", from);
    } while (goOn && search.checked < search.total);
    if (!search.leastSure) notice.value = "There is no other unlabelled image that the model can read.";
    else if (address.value === from) openFrame(search.leastSure);
  } catch (error) {
    notice.value = messageOf(error);
  }
  doubtSearch.value = undefined;
}

export function NextSteps() {
  const search = doubtSearch.value;
  return (
    <section class="next-steps">
      <Problems noun="warning" about="on this image" problems={frame.value?.warnings ?? []} />
      <Problems noun="label file" about="left out" problems={status.value.labelProblems} />
      <ModelState />
      <button
        type="button"
        title="Turn the mask into labels, which you can then touch up (A)"
        disabled={!canAccept.value}
        onClick={acceptMask}
      >
        <Icon name="check" /> Accept this mask
      </button>
      <button
        type="button"
        title="Open the unlabelled image that the model is least sure of (N)"
        disabled={!canLearn.value}
        onClick={openNextDoubtful}
      >
        <Icon name="next" />
        {search?.total
          ? `${search.checked} of ${search.total} checked · stop`
          : search
            ? "Looking…"
            : "Next doubtful image"}
      </button>
      <button type="button" class="primary" disabled={!canLearn.value} onClick={() => goToStep("measure")}>
        Measure {counted(folder.value.images.length, "image")}…
      </button>
    </section>
  );
}

function ModelState() {
  const confidence = mask.value?.confidence;
  const busy = canLearn.value && maskIsStale.value;
  return (
    <div class="model-state">
      <h2>{reviewing.value ? "Measured mask" : "Quick model"}</h2>
      <p class="row muted">
        <span class={`lamp ${busy ? "busy" : canLearn.value ? "ready" : ""}`} />
        {describeModel(busy)}
      </p>
      <label class="row muted" title="How sure the model is of this image">
        Confidence here <progress value={confidence ?? 0} />
        <output>{confidence === undefined ? "–" : percent(confidence)}</output>
      </label>
    </div>
  );
}

function describeModel(busy: boolean): string {
  const { run, labelled } = status.value;
  if (reviewing.value && run) return `By the ${run.model} model`;
  if (!canLearn.value) return "Waiting for strokes of two classes";
  return busy ? "Learning…" : `Learned from ${counted(labelled.length, "image")}`;
}
