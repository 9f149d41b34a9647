import { computed } from "@preact/signals";
import type { MaskDetails, MaskRequest } from "../../protocol.js";
import { activeClass, overlaysHidden, reviewing, step, view } from "./choices.js";
import { classes, hasBackground, status } from "./folder.js";
import { frame, isShown } from "./frame.js";
import { saveFailure, unsaved } from "./outbox.js";
import { follow, getPacket } from "./server.js";

/** With one region, its probability stays on show while the background is painted. */
export const probabilityClass = computed(() =>
  hasBackground.value && classes.value.length === 2 ? 1 : activeClass.value,
);

const model = computed(() => (reviewing.value ? "run" : "quick"));

const { outcome, waiting } = follow(
  (): (MaskRequest & { revision: number; run?: number }) | undefined => {
    if (!frame.value || step.value !== "label") return undefined;
    return {
      ...frame.value.address,
      model: model.value,
      probabilityOf: view.value === "probability" ? probabilityClass.value : undefined,
      revision: status.value.revision,
      run: reviewing.value ? status.value.run?.id : undefined,
    };
  },
  (request) => getPacket<MaskDetails>("mask", request),
);

const latest = computed(() => {
  const question = outcome.value?.question;
  return question && isShown(question) && question.model === model.value ? outcome.value : undefined;
});

/** The shown frame's mask. After a stroke the old one stays until the new one has come. */
export const mask = computed(() => {
  const answer = latest.value?.answer;
  if (!frame.value || !answer || answer.details.source === "none") return undefined;
  const pixels = frame.value.values.length;
  const { details, bytes } = answer;
  return {
    ...details,
    indexes: bytes.subarray(0, pixels),
    probabilities: bytes.length > pixels ? bytes.subarray(pixels) : undefined,
  };
});

export const showsProbability = computed(
  () => view.value === "probability" && !!mask.value?.probabilities && !overlaysHidden.value,
);
export const maskProblem = computed(() => latest.value?.failure ?? latest.value?.answer?.details.problem);
export const maskIsStale = computed(() => waiting.value || (unsaved.value.length > 0 && !saveFailure.value));
