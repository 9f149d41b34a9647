import { computed, effect } from "@preact/signals";
import type { Results } from "../../protocol.js";
import { step } from "./choices.js";
import { command, status } from "./folder.js";
import { unsaved } from "./outbox.js";
import { follow, getJson } from "./server.js";

const { outcome } = follow(
  () => (step.value === "measure" && !status.value.job ? status.value.run?.id : undefined),
  () => getJson<Results>("results"),
);

/** The last ones stay on show while a job makes the next. */
export const results = computed(() =>
  status.value.run || status.value.job ? outcome.value?.answer : undefined,
);
export const resultsFailure = computed(() => outcome.value?.failure);

let correctedAt: number | undefined;

// Corrections enter the results when these are looked at. Once for each state of the labels, so a failure rests.
effect(() => {
  const { run, job, revision } = status.value;
  if (step.value !== "measure" || job || unsaved.value.length > 0) return;
  if (!run?.lacksCorrections || correctedAt === revision) return;
  correctedAt = revision;
  void command("measure", { model: "run" });
});
