/** A copy that workers get without another being made. */
export function inSharedMemory<Values extends Uint8Array | Float32Array>(values: Values): Values {
  const buffer = new SharedArrayBuffer(values.byteLength);
  const shared = values instanceof Float32Array ? new Float32Array(buffer) : new Uint8Array(buffer);
  shared.set(values);
  return shared as Values;
}
