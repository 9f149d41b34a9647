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

/** Makes the system provide every page of 4 KiB. It changes no byte, even one that another thread is writing. */
export function touchPages(target: usize, bytes: usize): void {
  for (let offset: usize = 0; offset < bytes; offset += 4096) atomic.or<u8>(target + offset, 0);
}
