/** Remembers a result. Around `import()`, it saves resolving the module again for every frame. */
export function once<T>(make: () => T): () => T {
  let made: { readonly value: T } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}
