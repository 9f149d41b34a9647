// The last finished results, whoever wrote them, and how the folder has changed since.
import { computed, effect } from "@preact/signals";
import type { Changes, Results } from "../../protocol.js";
import { remembered } from "./choices.js";
import { command, status } from "./folder.js";
import { unsaved } from "./outbox.js";
import { step } from "./place.js";
import { follow, getJson } from "./server.js";

const loaded = follow(
  () => (step.value === "measure" ? status.value.resultsStamp : undefined),
  () => getJson<Results>("results"),
);

const compared = follow(
  () => {
    const { revision, resultsStamp, job } = status.value;
    return step.value === "measure" ? [revision, resultsStamp, job?.kind] : undefined;
  },
  () => getJson<Changes>("changes"),
);

export const results = computed(() => (status.value.resultsStamp ? loaded.outcome.value?.answer : undefined));
export const resultsFailure = computed(
  () => loaded.outcome.value?.failure ?? compared.outcome.value?.failure,
);
export const changes = computed(() => compared.outcome.value?.answer);
export const resultsAreBeingChecked = computed(() => loaded.waiting.value || compared.waiting.value);

/** Measures what has changed, with the model that made the results. */
export function updateResults(): void {
  void command("measure", { model: "run" });
}

export const correctedInReview = remembered("corrected", false);

// Such a correction enters the results as soon as the user is back at them.
effect(() => {
  if (!correctedInReview.value || step.value !== "measure") return;
  if (status.value.job || unsaved.value.length > 0 || loaded.waiting.value) return;
  correctedInReview.value = false;
  if (results.value?.model) updateResults();
});
