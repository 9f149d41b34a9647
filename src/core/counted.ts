/** "1 frame", "1,200 frames". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  // Not toLocaleString, whose first call loads locale data for about 20 ms.
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${count === 1 ? noun : plural}`;
}
