import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { messageOf } from "../../message-of.js";
import { connection } from "./server.js";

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
