// Where the user is. The address bar holds it, so Reload, Back and Forward lead to the same place.
import { computed, signal } from "@preact/signals";
import type { FrameAddress } from "../../protocol.js";
import { folder, imageStamps } from "./folder.js";

/** In `review` the user has come from the results: the mask on show is the measured one, and painting corrects it. */
const STEPS = ["label", "measure", "review"] as const;
type Step = (typeof STEPS)[number];
type Place = FrameAddress & { readonly step: Step };

function readPlace(): Place {
  const given = new URLSearchParams(location.hash.slice(1));
  const step = STEPS.find((it) => it === given.get("step")) ?? "label";
  const image = given.get("image") ?? "";
  if (!imageStamps.value.has(image)) return { step, image: folder.firstImage, frame: 0 };
  return { step, image, frame: Number(given.get("frame")) || 0 };
}

const place = signal(readPlace());
addEventListener("popstate", () => {
  place.value = readPlace();
});

export const step = computed(() => place.value.step);
export const reviewing = computed(() => step.value === "review");
export const address = computed((): FrameAddress => ({ image: place.value.image, frame: place.value.frame }));

/** Only a change of step is worth a press of Back. */
function go({ step, image, frame }: Place): void {
  const record = step === place.value.step ? "replaceState" : "pushState";
  place.value = { step, image, frame };
  try {
    history[record](null, "", `#${new URLSearchParams({ step, image, frame: String(frame) })}`);
  } catch {
    // Firefox refuses a burst of changes, as from a video's slider.
  }
}

export const openFrame = (target: FrameAddress) => go({ ...target, step: step.value });
export const reviewFrame = (target: FrameAddress) => go({ ...target, step: "review" });
export const goToStep = (next: Step) => go({ ...place.value, step: next });
