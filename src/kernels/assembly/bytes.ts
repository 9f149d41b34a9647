/** The first byte above the kernels' own constants. */
export function firstFreeByte(): usize {
  return __heap_base;
}

// JavaScript fills and copies shared memory a word at a time; these run at the speed of the bus.
export function clearBytes(target: usize, bytes: usize): void {
  memory.fill(target, 0, bytes);
}

export function copyBytes(target: usize, source: usize, bytes: usize): void {
  memory.copy(target, source, bytes);
}

/** Writes to every page of 4 KiB, which makes the system provide it. */
export function touchPages(target: usize, bytes: usize): void {
  for (let offset: usize = 0; offset < bytes; offset += 4096) store<u8>(target + offset, 0);
}
