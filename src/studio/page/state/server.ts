import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { decodePacket, messageOf, type Packet } from "../../protocol.js";

/** "refused": the server runs, but with another token than this page's. */
export const connection = signal<"connected" | "lost" | "refused">("connected");

const token = signal(new URLSearchParams(location.search).get("token") ?? "");

/** The server will never take this request, however often it is sent. */
export class Rejection extends Error {}

/** Lets this folder's older tabs carry on with the token of a server that has been started again. */
export function shareToken(folderId: string): void {
  const channel = new BroadcastChannel(folderId);
  channel.onmessage = ({ data }: MessageEvent<string>) => {
    token.value = data;
    history.replaceState(null, "", `?token=${data}${location.hash}`);
  };
  channel.postMessage(token.value);
}

export function addressOf(route: string, query: object = {}): string {
  const given = Object.entries({ ...query, token: token.value }).filter(([, value]) => value !== undefined);
  return `/api/${route}?${new URLSearchParams(given)}`;
}

async function request(address: string, options?: RequestInit): Promise<Response> {
  const response = await fetch(address, options).catch(() => undefined);
  options?.signal?.throwIfAborted();
  if (!response) {
    connection.value = "lost";
    throw new Error("The studio's server does not answer.");
  }
  connection.value = response.status === 401 ? "refused" : "connected";
  if (response.ok) return response;
  throw new (response.status === 400 ? Rejection : Error)(await response.text());
}

const send = (route: string, body: object) =>
  request(addressOf(route), { method: "POST", body: JSON.stringify(body) });

export async function getJson<Answer>(route: string, query?: object): Promise<Answer> {
  return (await request(addressOf(route, query))).json();
}

export async function getPacket<Details>(route: string, query: object): Promise<Packet<Details>> {
  return decodePacket(await (await request(addressOf(route, query))).arrayBuffer());
}

export async function getBlob(route: string, query: object, signal: AbortSignal): Promise<Blob> {
  return (await request(addressOf(route, query), { signal })).blob();
}

export async function post<Answer>(route: string, body: object = {}): Promise<Answer> {
  return (await send(route, body)).json();
}

export async function postForPacket<Details>(route: string, body: object): Promise<Packet<Details>> {
  return decodePacket(await (await send(route, body)).arrayBuffer());
}

export interface Outcome<Question, Answer> {
  readonly question: Question;
  readonly answer?: Answer;
  readonly failure?: string;
}

export interface Follower<Question, Answer> {
  /** The last that came, perhaps to an earlier question. */
  readonly outcome: ReadonlySignal<Outcome<Question, Answer> | undefined>;
  readonly waiting: ReadonlySignal<boolean>;
}

/**
 * Keeps an answer from the server in step with a question made of signals. One request is under way at a time,
 * and only the newest question follows it, so ten fast strokes cost two trainings.
 */
export function follow<Question, Answer>(
  ask: () => Question | undefined,
  load: (question: Question) => Promise<Answer>,
): Follower<Question, Answer> {
  const outcome = signal<Outcome<Question, Answer> | undefined>(undefined);
  const loading = signal(false);
  const waiting = computed(() => {
    const question = ask();
    return question !== undefined && JSON.stringify(question) !== JSON.stringify(outcome.value?.question);
  });

  async function refresh(question: Question): Promise<void> {
    loading.value = true;
    try {
      outcome.value = { question, answer: await load(question) };
    } catch (error) {
      // Without a connection the question stays open, and is asked again when the server is back.
      if (connection.peek() === "connected") outcome.value = { question, failure: messageOf(error) };
    }
    loading.value = false;
  }

  effect(() => {
    const question = ask();
    if (question === undefined || !waiting.value || loading.value) return;
    if (connection.value === "connected") void refresh(question);
  });
  return { outcome, waiting };
}

/** Waits until a condition on signals holds. */
export async function until(condition: () => boolean): Promise<void> {
  let stop = () => {};
  await new Promise<void>((resolve) => {
    stop = effect(() => {
      if (condition()) resolve();
    });
  });
  stop();
}
