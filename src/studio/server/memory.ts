/** A copy that workers get without another being made. */
export function inSharedMemory<Values extends Uint8Array | Float32Array>(values: Values): Values {
  const shared = Reflect.construct(values.constructor, [new SharedArrayBuffer(values.byteLength)]);
  shared.set(values);
  return shared;
}

/** Remembers the answers to the keys that were last asked for. A failure is not remembered. */
export function recentAnswers<Value>(
  limit: number,
): (key: string, load: () => Promise<Value>) => Promise<Value> {
  const answers = new Map<string, Promise<Value>>();
  return (key, load) => {
    const answer = answers.get(key) ?? load();
    // A map keeps its keys in the order in which they were added.
    answers.delete(key);
    answers.set(key, answer);
    const [oldest] = answers.keys();
    if (answers.size > limit) answers.delete(oldest);
    answer.catch(() => answers.delete(key));
    return answer;
  };
}
