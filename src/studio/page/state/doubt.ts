import { signal } from "@preact/signals";
import { messageOf } from "../../message-of.js";
import type { DoubtSearch } from "../../protocol.js";
import { address, openFrame } from "./choices.js";
import { canLearn, notice } from "./folder.js";
import { post } from "./server.js";

export const doubtSearch = signal<DoubtSearch | undefined>(undefined);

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
