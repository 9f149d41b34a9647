/** The least of `length` uint16 counts in the low 16 bits, and the most in the high ones. `length` is a multiple of 8. */
export function countRange(counts: usize, length: i32): u32 {
  let lows = v128.load(counts);
  let highs = lows;
  for (let at = counts; at < counts + 2 * length; at += 16) {
    lows = i16x8.min_u(lows, v128.load(at));
    highs = i16x8.max_u(highs, v128.load(at));
  }
  for (let turn = 0; turn < 7; turn++) {
    lows = i16x8.min_u(lows, i16x8.shuffle(lows, lows, 1, 2, 3, 4, 5, 6, 7, 0));
    highs = i16x8.max_u(highs, i16x8.shuffle(highs, highs, 1, 2, 3, 4, 5, 6, 7, 0));
  }
  return <u32>i16x8.extract_lane_u(lows, 0) | ((<u32>i16x8.extract_lane_u(highs, 0)) << 16);
}

/** target[i] = table[counts[i] − least], as float32. */
export function lookUpCounts(target: usize, counts: usize, length: i32, table: usize, least: i32): void {
  table -= 4 * least;
  for (let i = 0; i < length; i += 4, counts += 8, target += 16) {
    store<f32>(target, load<f32>(table + 4 * <usize>load<u16>(counts)));
    store<f32>(target, load<f32>(table + 4 * <usize>load<u16>(counts, 2)), 4);
    store<f32>(target, load<f32>(table + 4 * <usize>load<u16>(counts, 4)), 8);
    store<f32>(target, load<f32>(table + 4 * <usize>load<u16>(counts, 6)), 12);
  }
}
