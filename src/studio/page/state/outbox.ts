// Edits wait here, and in the browser's storage, until the server says that they are on disk.
import { batch, signal } from "@preact/signals";
import { type Edit, frameKey, messageOf, type Status } from "../../protocol.js";
import { folder, receiveStatus } from "./folder.js";
import { post } from "./server.js";

const RETRY_MILLISECONDS = 1000;
const REMEMBERED_EDITS = 20;

export const unsaved = signal<readonly Edit[]>([]);
/** The last edits that were saved, which a copy of the labels from before `revision` still lacks. */
export const justSaved = signal<readonly (Edit & { readonly revision: number })[]>([]);
export const saveFailure = signal<string | undefined>(undefined);

let sending = false;
let serial = 0;

const storageKey = (id: string) => `${folder.peek().id}/${id}`;

export function submitEdit(change: Omit<Edit, "id">): void {
  // Ids sort in the order in which their edits were made.
  const id = `${Date.now()}-${String(serial++).padStart(9, "0")}-${crypto.randomUUID()}`;
  const edit = { ...change, id };
  unsaved.value = [...unsaved.value, edit];
  void sendAll();
  try {
    localStorage.setItem(storageKey(id), JSON.stringify(edit));
  } catch {
    // With storage full, the edit still waits in this page, which warns before it closes.
  }
}

/** Takes over the edits that an earlier page of this folder left unsaved. */
export function openOutbox(): void {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(storageKey("")));
  unsaved.value = keys.sort().map((key) => JSON.parse(localStorage[key]));
  addEventListener("storage", ({ key, newValue }) => {
    // Another tab has saved or discarded it.
    if (newValue === null) unsaved.value = unsaved.value.filter(({ id }) => storageKey(id) !== key);
  });
  addEventListener("beforeunload", (event) => {
    if (unsaved.value.some(({ id }) => !(storageKey(id) in localStorage))) event.preventDefault();
  });
  setInterval(sendAll, RETRY_MILLISECONDS);
  void sendAll();
}

export function discardUnsaved(): void {
  for (const edit of unsaved.value) forget(edit);
  saveFailure.value = undefined;
}

function forget({ id }: Edit): void {
  localStorage.removeItem(storageKey(id));
  unsaved.value = unsaved.value.filter((edit) => edit.id !== id);
}

/** A frame's edits go in order. One that fails holds back the later ones of its own frame only. */
async function sendAll(): Promise<void> {
  if (sending) return;
  sending = true;
  const failures = new Map<string, string>();
  const next = () => unsaved.peek().find((edit) => !failures.has(frameKey(edit)));
  for (let edit = next(); edit; edit = next()) {
    await send(edit).catch((error) => failures.set(frameKey(edit), messageOf(error)));
  }
  [saveFailure.value] = failures.values();
  sending = false;
}

async function send(edit: Edit): Promise<void> {
  const status = await post<Status>("edit", edit);
  batch(() => {
    receiveStatus(status);
    justSaved.value = [...justSaved.value.slice(-REMEMBERED_EDITS), { ...edit, revision: status.revision }];
    forget(edit);
  });
}
