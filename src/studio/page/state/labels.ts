// The shown frame's labels: those on disk, with this tab's unsaved edits laid over them.
import { computed } from "@preact/signals";
import { UNLABELLED } from "../../../labels/label-map.js";
import { applyPatch } from "../../patch.js";
import { frameKey, type LabelDetails } from "../../protocol.js";
import { labelsByFrame } from "./folder.js";
import { follow } from "./follow.js";
import { frame, isShown } from "./frame.js";
import { justSaved, unsaved } from "./outbox.js";
import { getPacket } from "./server.js";

const { outcome } = follow(
  () => {
    const address = frame.value?.address;
    return address && { ...address, revision: labelsByFrame.value.get(frameKey(address))?.revision };
  },
  (target) => getPacket<LabelDetails>("labels", target),
);

const stored = computed(() => (outcome.value && isShown(outcome.value.question) ? outcome.value : undefined));

export const labelProblem = computed(() => stored.value?.failure);

/** Undefined while they load, and if the frame's label file cannot be used. */
export const labels = computed(() => {
  const answer = stored.value?.answer;
  if (!answer) return undefined;
  const indexes = answer.bytes.slice();
  const saved = justSaved.value.filter(({ lesson }) => lesson > answer.details.lesson);
  for (const edit of [...saved, ...unsaved.value]) {
    if (isShown(edit)) applyPatch(indexes, edit.patch, edit.yielding);
  }
  return indexes;
});

export const labelsAreComplete = computed(() => labels.value?.includes(UNLABELLED) === false);
