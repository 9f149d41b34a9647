/** Gives the items that have a key, in their order in the list, each with its place there. */
export type Lookup<T> = (key: string) => Generator<{ place: number; item: T }>;

const NONE = -1;

/** A hash table with chains (Knuth, TAOCP 6.4), at twelve bytes an item: the keys stay in the list. */
export function indexBy<T>(list: readonly T[], keyOf: (item: T) => string | undefined): Lookup<T> {
  const heads = new Int32Array(list.length + 1).fill(NONE);
  const [next, hashes] = [new Int32Array(list.length), new Uint32Array(list.length)];
  for (let place = list.length - 1; place >= 0; place--) {
    const key = keyOf(list[place]);
    if (key === undefined) continue;
    hashes[place] = hashOf(key);
    const bucket = hashes[place] % heads.length;
    next[place] = heads[bucket];
    heads[bucket] = place;
  }
  return function* (key) {
    const hash = hashOf(key);
    for (let place = heads[hash % heads.length]; place !== NONE; place = next[place]) {
      if (hashes[place] !== hash) continue;
      const item = list[place];
      if (keyOf(item) === key) yield { place, item };
    }
  };
}

/** FNV-1a, over UTF-16 code units. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}
