import { signal } from "@preact/signals";
import { counted } from "../../../core/wording.js";
import { type DoubtSearch, frameKey, messageOf, SUGGESTIONS } from "../../protocol.js";
import { Thumbnail } from "../label/filmstrip.js";
import { acceptMask, canAccept } from "../state/editing.js";
import { canMeasure, canTrain, images, notice, settings, status, usesSavedModel } from "../state/folder.js";
import { imageDetails } from "../state/frame.js";
import { mask, maskIsStale, usesFeatures } from "../state/mask.js";
import { address, goToStep, openFrame, reviewing } from "../state/place.js";
import { post } from "../state/server.js";
import { Button, Problems } from "../widgets/controls.js";
import { percent } from "../widgets/format.js";
import { Weights } from "./weights.js";

const doubtSearch = signal<DoubtSearch | undefined>(undefined);
const hasModel = () => (canTrain.value && settings.value.model !== "none") || usesSavedModel.value;

let goOn = false;

/** Called again during a long search, it settles for the most doubtful frame so far. */
export async function openNextDoubtful(): Promise<void> {
  goOn = !doubtSearch.value && hasModel();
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

/** Where to begin. They stay until as many images are labelled, whichever those are. */
export function Suggestions() {
  const { features, labelled } = status.value;
  if (!features || labelled.length >= SUGGESTIONS || usesSavedModel.value) return null;
  if (features.sampled === 1 && features.suggestions.length === 0) return null;
  return (
    <section class="suggestions">
      <h2>Good ones to label first</h2>
      {features.suggestions.length === 0 ? (
        <label class="row muted">
          Choosing <progress value={features.sampled} />
        </label>
      ) : (
        <div>
          {features.suggestions.map((suggested) => (
            <Thumbnail key={frameKey(suggested)} {...suggested} />
          ))}
        </div>
      )}
    </section>
  );
}

export function NextSteps() {
  return (
    <section class="next-steps stack">
      <Problems noun="warning" about="on this image" problems={imageDetails.value?.warnings ?? []} />
      <Problems noun="label file" about="left out" problems={status.value.labelProblems} />
      <ModelState />
      {hasModel() && <ModelActions />}
      <Button
        label={`Measure ${counted(images.value.length, "image")}…`}
        class={canMeasure.value ? "primary" : ""}
        onClick={() => goToStep("measure")}
      />
    </section>
  );
}

function ModelActions() {
  const search = doubtSearch.value;
  const searching = search?.total ? `${search.checked} of ${search.total} checked · stop` : "Looking…";
  return (
    <>
      <Button
        label="Accept this mask"
        icon="check"
        title="Turn the mask into labels, which you can then touch up (A)"
        disabled={!canAccept.value}
        onClick={acceptMask}
      />
      <Button
        label={search ? searching : "Next doubtful image"}
        icon="next"
        title="Open the unlabelled image that the model is least sure of (N)"
        onClick={openNextDoubtful}
      />
    </>
  );
}

function ModelState() {
  const confidence = mask.value?.confidence;
  const busy = hasModel() && maskIsStale.value;
  if (reviewing.value || settings.value.model === "none") return null;
  return (
    <div class="model-state stack">
      <h2>{usesSavedModel.value ? "Saved model" : "Quick model"}</h2>
      <p class="row muted">
        <span class={`lamp ${busy ? "busy" : hasModel() ? "ready" : ""}`} />
        <span class="clipped">{describeModel(busy)}</span>
      </p>
      <FeatureState />
      {confidence !== undefined && (
        <label class="row muted" title="How sure the model is of this image">
          Confidence here <progress value={confidence} />
          <output>{percent(confidence)}</output>
        </label>
      )}
    </div>
  );
}

function describeModel(busy: boolean): string | undefined {
  const { attached, labelled } = status.value;
  if (usesSavedModel.value) return attached.savedModel;
  if (!canTrain.value) return "Needs strokes of two classes";
  return busy ? "Learning…" : `Learned from ${counted(labelled.length, "image")}`;
}

function FeatureState() {
  const { features } = status.value;
  if (!features)
    return <Weights name="backbone" purpose="Pretrained features give better masks from fewer strokes." />;
  if (usesSavedModel.value) return null;
  return (
    <p class="row muted features" title="Until they are ready, the model learns from its own filters">
      <span class={`lamp ${usesFeatures.value ? "ready" : "busy"}`} />
      {usesFeatures.value
        ? "Pretrained features ready"
        : `Preparing features: ${features.examplesLeft || 1} to go`}
    </p>
  );
}
