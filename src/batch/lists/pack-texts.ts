import { LazyList } from "./lazy-list.js";

export function packTexts(texts: Iterable<string>): LazyList<string> {
  return LazyList.of([...texts]);
}
