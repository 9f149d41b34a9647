// What the server says of the folder.
import { computed, signal } from "@preact/signals";
import { BACKGROUND, type ClassNames } from "../../../labels/label-map.js";
import {
  type FolderDetails,
  frameKey,
  type ImageList,
  messageOf,
  type Settings,
  type Status,
} from "../../protocol.js";
import { follow, getJson, post, until } from "./server.js";

const POLL_MILLISECONDS = 500;

// Nothing can be shown without these two. `main.tsx` says why if they do not come.
export const folder = await getJson<FolderDetails>("folder");
export const status = signal(await getJson<Status>("status"));

/** Something that the user asked for could not be done. */
export const notice = signal<string | undefined>(undefined);

const imageList = follow(
  () => status.value.imagesStamp,
  () => getJson<ImageList>("images"),
).outcome;
await until(() => imageList.value !== undefined);

export const imageStamps = computed(() => new Map(imageList.value?.answer));
export const images = computed(() => [...imageStamps.value.keys()]);

/** By way of text, so that a new status with the same classes redraws nothing. */
const classesText = computed(() => JSON.stringify(status.value.classes));
export const classes = computed((): ClassNames => JSON.parse(classesText.value));
export const hasBackground = computed(() => classes.value[0] === BACKGROUND);
export const labelsByFrame = computed(() => new Map(status.value.labelled.map((it) => [frameKey(it), it])));
export const paintedClasses = computed(() => new Set(status.value.labelled.flatMap((it) => it.classes)));
export const canTrain = computed(() => paintedClasses.value.size > 1);

export const settings = computed(() => status.value.settings);
export const hasThreshold = computed(() => (settings.value.above ?? settings.value.below) !== undefined);
export const usesSavedModel = computed(() => settings.value.model === "saved");
export const canMeasure = computed(
  () => canTrain.value || usesSavedModel.value || hasThreshold.value || status.value.hasRois,
);

/** Answers may arrive out of order. */
export function receiveStatus(next: Status | null): void {
  if (next && next.version > status.peek().version) status.value = next;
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
    notice.value = undefined;
    return true;
  } catch (error) {
    notice.value = messageOf(error);
    return false;
  }
}

/** Without a value, the setting goes back to its default. */
export function changeSetting<Name extends keyof Settings>(name: Name, value?: Settings[Name]) {
  return command("setting", { name, value });
}
