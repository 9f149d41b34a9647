import { computed, signal } from "@preact/signals";
import { BACKGROUND, type ClassNames } from "../../../labels/label-map.js";
import { type FolderDetails, frameKey, messageOf, type Status } from "../../protocol.js";
import { getJson, post } from "./server.js";

const POLL_MILLISECONDS = 500;

export const folder = signal<FolderDetails>({
  id: "",
  name: "",
  labelsPath: "",
  resultsPath: "",
  simulated: false,
  images: [],
  firstImage: "",
});
export const status = signal<Status>({
  version: 0,
  classes: [],
  labelled: [],
  revision: 0,
  labelProblems: [],
});
/** Something that the user asked for could not be done. */
export const notice = signal<string | undefined>(undefined);

/** By way of text, so that a new status with the same classes redraws nothing. */
const classesText = computed(() => JSON.stringify(status.value.classes));
export const classes = computed((): ClassNames => JSON.parse(classesText.value));
export const hasBackground = computed(() => classes.value[0] === BACKGROUND);
export const labelsByFrame = computed(() => new Map(status.value.labelled.map((it) => [frameKey(it), it])));
export const paintedClasses = computed(() => new Set(status.value.labelled.flatMap((it) => it.classes)));
export const canLearn = computed(() => paintedClasses.value.size > 1);

/** Answers may arrive out of order. */
export function receiveStatus(next: Status | null): void {
  if (next && next.version > status.peek().version) status.value = next;
}

export async function loadFolder(): Promise<void> {
  folder.value = await getJson<FolderDetails>("folder");
  receiveStatus(await getJson("status"));
}

/** Polls, because a browser keeps only six connections to a server, and a stream would hold one for each tab. */
export async function followStatus(): Promise<never> {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    // The banner shows a failure, through `connection`.
    receiveStatus(await getJson<Status | null>("status", { since: status.peek().version }).catch(() => null));
  }
}

/** Asks the server for a change. False, with a notice, if it was refused. */
export async function command(route: string, body?: object): Promise<boolean> {
  try {
    receiveStatus(await post(route, body));
    return true;
  } catch (error) {
    notice.value = messageOf(error);
    return false;
  }
}
