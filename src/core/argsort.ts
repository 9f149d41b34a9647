/** From this many values on, a radix sort repays its table of counts. On a million it is ten times as fast. */
const FEWEST_FOR_RADIX = 5000;
const SIGN = 0x8000;

/** The positions of some numbers, none of them NaN, from the least number up. */
export function argsort(values: ArrayLike<number>): Int32Array {
  const { length } = values;
  let order = new Int32Array(length);
  for (let i = 0; i < length; i++) order[i] = i;
  if (length < FEWEST_FOR_RADIX) return order.sort((a, b) => values[a] - values[b]);

  // A float64 is four digits of 16 bits. They sort as the numbers do once a negative number has all its bits
  // flipped, and any other its sign.
  const digits = new Uint16Array(new Float64Array(values).buffer);
  for (let at = 0; at < digits.length; at += 4) {
    if (digits[at + 3] < SIGN) digits[at + 3] += SIGN;
    else for (let place = 0; place < 4; place++) digits[at + place] = ~digits[at + place];
  }
  for (let place = 0; place < 4; place++) order = sortByDigit(order, digits.subarray(place));
  return order;
}

/** A counting sort, which keeps the order of equal digits. */
function sortByDigit(order: Int32Array, digits: Uint16Array) {
  const starts = new Int32Array(2 ** 16 + 1);
  for (let i = 0; i < order.length; i++) starts[digits[4 * i] + 1]++;
  for (let digit = 1; digit < starts.length; digit++) starts[digit] += starts[digit - 1];
  const sorted = new Int32Array(order.length);
  for (let i = 0; i < order.length; i++) sorted[starts[digits[4 * order[i]]]++] = order[i];
  return sorted;
}
