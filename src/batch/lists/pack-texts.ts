import { LazyList } from "./lazy-list.js";

const TEXTS_A_PAGE = 1024;

/** Keeps short texts joined into long ones, at four bytes each beyond their letters. */
export function packTexts(texts: Iterable<string>): LazyList<string> {
  const pages: { text: string; ends: Uint32Array }[] = [];
  const open: string[] = [];
  let count = 0;
  const closePage = () => {
    let end = 0;
    count += open.length;
    pages.push({
      ends: Uint32Array.from(open, ({ length }) => (end += length)),
      text: open.splice(0).join(""),
    });
  };
  for (const text of texts) if (open.push(text) === TEXTS_A_PAGE) closePage();
  closePage();
  return new LazyList(count, (index) => {
    const [{ text, ends }, place] = [pages[Math.floor(index / TEXTS_A_PAGE)], index % TEXTS_A_PAGE];
    return text.slice(place === 0 ? 0 : ends[place - 1], ends[place]);
  });
}
