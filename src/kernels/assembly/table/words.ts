// The distinct (column, text) pairs among the cells that are not plain numbers, numbered from 1.

const ENTRY_BYTES = 12;

let slots: usize = 0;
let slotMask: u32 = 0;
let entries: usize = 0;
let spellings: usize = 0;
let wordCount: u32 = 0;
let spellingBytes: u32 = 0;

/**
 * Starts an empty dictionary. `slotCount` is a power of two above the number of words to come. Each new word
 * adds three u32 to `entryList` (column, offset, length), and its text and a line feed to `text`.
 */
export function startTableWords(slotList: usize, slotCount: u32, entryList: usize, text: usize): void {
  memory.fill(slotList, 0, 4 * slotCount);
  slots = slotList;
  slotMask = slotCount - 1;
  entries = entryList;
  spellings = text;
  wordCount = 0;
  spellingBytes = 0;
}

export function tableWordBytes(): u32 {
  return spellingBytes;
}

/** The number of a word, by FNV-1a hashing with linear probing. */
export function wordNumber(column: u32, start: usize, length: u32): u32 {
  let hash: u32 = (column + 1) * 0x9e3779b9;
  for (let i: u32 = 0; i < length; i++) hash = (hash ^ load<u8>(start + i)) * 0x01000193;
  let slot = (hash ^ (hash >> 15)) & slotMask;
  for (let word = load<u32>(slots + 4 * slot); word != 0; word = load<u32>(slots + 4 * slot)) {
    const entry = entries + ENTRY_BYTES * (word - 1);
    const alike = load<u32>(entry) == column && load<u32>(entry, 8) == length;
    if (alike && memory.compare(spellings + load<u32>(entry, 4), start, length) == 0) return word;
    slot = (slot + 1) & slotMask;
  }
  const entry = entries + ENTRY_BYTES * wordCount;
  store<u32>(entry, column);
  store<u32>(entry, spellingBytes, 4);
  store<u32>(entry, length, 8);
  memory.copy(spellings + spellingBytes, start, length);
  store<u8>(spellings + spellingBytes + length, 0x0a);
  spellingBytes += length + 1;
  store<u32>(slots + 4 * slot, ++wordCount);
  return wordCount;
}
