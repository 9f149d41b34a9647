// Edits wait in the browser's storage until the server says that they are on disk. All tabs of a folder share them.
import { batch, computed, signal } from "@preact/signals";
import { type Edit, frameKey, messageOf, type Status } from "../../protocol.js";
import { folder, receiveStatus } from "./folder.js";
import { post, Rejection } from "./server.js";

const RETRY_MILLISECONDS = 1000;
const REMEMBERED_EDITS = 20;
const A_YEAR = 365 * 24 * 3600;

export const unsaved = signal<readonly Edit[]>([]);
/** The last edits that were saved, which a copy of the labels from before `revision` still lacks. */
export const justSaved = signal<readonly (Edit & { readonly revision: number })[]>([]);
/** By an edit's id, why it could not be saved. */
const failures = signal<ReadonlyMap<string, string>>(new Map());
export const failed = computed(() => unsaved.value.filter(({ id }) => failures.value.has(id)));
export const saveFailure = computed(() => failures.value.get(failed.value[0]?.id));
/** Another port, at which this folder has unsaved edits. */
export const strandedPort = signal<number | undefined>(undefined);

let sending = false;
let serial = 0;

const storageKey = (id: string) => `${folder.id}/${id}`;
const storedKeys = () => Object.keys(localStorage).filter((key) => key.startsWith(storageKey("")));

export function submitEdit(change: Omit<Edit, "id">): void {
  // Ids sort in the order in which their edits were made.
  const id = `${Date.now()}-${String(serial++).padStart(9, "0")}-${crypto.randomUUID()}`;
  const edit = { ...change, id };
  add(edit);
  void sendAll();
  try {
    localStorage.setItem(storageKey(id), JSON.stringify(edit));
    tellOtherPorts();
  } catch {
    // With storage full, the edit still waits in this page, which warns before it closes.
  }
}

/** Takes over the edits that this folder's other pages have not saved, now and from now on. */
export function openOutbox(): void {
  for (const key of storedKeys()) add(JSON.parse(localStorage[key]));
  addEventListener("storage", ({ key, newValue }) => {
    if (!key?.startsWith(storageKey(""))) return;
    if (newValue) add(JSON.parse(newValue));
    else unsaved.value = unsaved.value.filter(({ id }) => storageKey(id) !== key);
  });
  addEventListener("beforeunload", (event) => {
    if (unsaved.value.some(({ id }) => !(storageKey(id) in localStorage))) event.preventDefault();
  });
  const look = () => {
    tellOtherPorts();
    const ports = Array.from(
      document.cookie.matchAll(new RegExp(`${folder.id}-(\\d+)=`, "g")),
      (it) => it[1],
    );
    [strandedPort.value] = ports.filter((port) => port !== location.port).map(Number);
    void sendAll();
  };
  setInterval(look, RETRY_MILLISECONDS);
  look();
}

/** A browser keeps storage apart by port, but not cookies. So a cookie tells a studio on another port of these edits. */
function tellOtherPorts(): void {
  markPort(Number(location.port), storedKeys().length > 0);
}

export function markPort(port: number, hasEdits: boolean): void {
  // biome-ignore lint/suspicious/noDocumentCookie: Firefox's long-term release has no `cookieStore` outside HTTPS.
  document.cookie = `${folder.id}-${port}=unsaved; SameSite=Strict; Max-Age=${hasEdits ? A_YEAR : 0}`;
}

export function discardFailed(): void {
  for (const edit of failed.value) forget(edit);
}

function add(edit: Edit): void {
  const others = unsaved.value.filter(({ id }) => id !== edit.id);
  unsaved.value = [...others, edit].sort((a, b) => (a.id < b.id ? -1 : 1));
}

function forget({ id }: Edit): void {
  localStorage.removeItem(storageKey(id));
  tellOtherPorts();
  unsaved.value = unsaved.value.filter((edit) => edit.id !== id);
}

/** A frame's edits go in order, so one that may yet be saved holds back the later ones of its frame. */
async function sendAll(): Promise<void> {
  if (sending) return;
  sending = true;
  const reasons = new Map<string, string>();
  const heldFrames = new Map<string, string>();
  const next = () => unsaved.peek().find(({ id }) => !reasons.has(id));
  for (let edit = next(); edit; edit = next()) {
    try {
      const held = heldFrames.get(frameKey(edit));
      if (held) reasons.set(edit.id, held);
      else await send(edit);
    } catch (error) {
      reasons.set(edit.id, messageOf(error));
      if (!(error instanceof Rejection)) heldFrames.set(frameKey(edit), messageOf(error));
    }
  }
  if (reasons.size + failures.peek().size > 0) failures.value = reasons;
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
