const LONGEST_RUN = 0xffff;

/** Pairs of a code and how many pixels in a row have it. Labels are flat areas, so these are few. */
export function codeRuns(codes: Uint8Array | Uint16Array): Uint16Array {
  const size = codes.BYTES_PER_ELEMENT;
  const words = new DataView(codes.buffer, codes.byteOffset, codes.byteLength);
  const [codesAWord, repeat] = [4 / size, size === 1 ? 0x01010101 : 0x00010001];
  const runs: number[] = [];
  for (let start = 0, end = 0; start < codes.length; start = end) {
    const [code, limit] = [codes[start], Math.min(codes.length, start + LONGEST_RUN)];
    const allAlike = Math.imul(code, repeat);
    while (end + codesAWord <= limit && words.getInt32(end * size, true) === allAlike) end += codesAWord;
    while (end < limit && codes[end] === code) end++;
    runs.push(code, end - start);
  }
  return new Uint16Array(runs);
}
