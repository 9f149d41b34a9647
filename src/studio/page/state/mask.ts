import { computed } from "@preact/signals";
import { frameKey, type MaskDetails } from "../../protocol.js";
import { activeClass, overlaysHidden, view } from "./choices.js";
import { classes, hasBackground, status } from "./folder.js";
import { frame, isShown } from "./frame.js";
import { failed, unsaved } from "./outbox.js";
import { reviewing, step } from "./place.js";
import { follow, getPacket } from "./server.js";

/** With one region, its probability stays on show while the background is painted. */
export const probabilityClass = computed(() =>
  hasBackground.value && classes.value.length === 2 ? 1 : activeClass.value,
);

/** Until the backbone has seen this frame and all the labelled ones, the quick model has only its filters. */
export const usesFeatures = computed(() => {
  const { features } = status.value;
  return (
    !!frame.value && features?.examplesLeft === 0 && features.frames.includes(frameKey(frame.value.address))
  );
});

const { outcome, waiting } = follow(
  () => {
    if (!frame.value || step.value === "measure") return undefined;
    return {
      ...frame.value.address,
      measured: reviewing.value || undefined,
      probabilityOf: view.value === "probability" ? probabilityClass.value : undefined,
      // The rest only tell when the answer will be another.
      revision: status.value.revision,
      source: reviewing.value ? status.value.resultsStamp : usesFeatures.value,
      weights: status.value.weights.backbone?.ready,
    };
  },
  (request) => getPacket<MaskDetails>("mask", request),
);

const latest = computed(() => {
  const question = outcome.value?.question;
  return question && isShown(question) && !!question.measured === reviewing.value ? outcome.value : undefined;
});

/** What is measured in the shown frame. After a stroke the old answer stays until the new one has come. */
export const mask = computed(() => {
  const answer = latest.value?.answer;
  if (!frame.value || !answer) return undefined;
  const pixels = frame.value.values.length;
  const [indexes, uncut, probabilities] = [0, 1, 2].map((plane) =>
    answer.bytes.length > plane * pixels
      ? answer.bytes.subarray(plane * pixels, (plane + 1) * pixels)
      : undefined,
  );
  return {
    ...answer.details,
    indexes,
    probabilities,
    asLabels: answer.details.acceptable ? uncut : undefined,
  };
});

export const showsProbability = computed(
  () => view.value === "probability" && !!mask.value?.probabilities && !overlaysHidden.value,
);
export const maskProblem = computed(() => latest.value?.failure ?? mask.value?.problem);
export const maskIsStale = computed(() => waiting.value || unsaved.value.length > failed.value.length);
