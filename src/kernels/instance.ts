import { fromBase64 } from "../core/base64.js";
import { InputError } from "../core/input-error.js";
import { type Kernels, WASM_BASE64 } from "./generated/module.js";

export type { Kernels };

export const PAGE_BYTES = 65_536;
export const MAXIMUM_PAGES = 65_536;
const INITIAL_PAGES = 16;

export interface KernelInstance {
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  readonly kernels: Kernels;
}

let instance: KernelInstance | undefined;

/**
 * The kernels and their one memory, made on first use. The memory is always of the shared kind, whose views
 * survive growth. A page that may not pass it to other threads can still create and use it.
 */
export function kernelInstance(): KernelInstance {
  if (instance) return instance;
  const module = new WebAssembly.Module(fromBase64(WASM_BASE64));
  const memory = createMemory();
  const kernels = new WebAssembly.Instance(module, { env: { memory } }).exports as unknown as Kernels;
  instance = { module, memory, kernels };
  return instance;
}

function createMemory(): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum: MAXIMUM_PAGES, shared: true });
  } catch (cause) {
    throw new InputError("no-memory", {
      problem: "WebAssembly could not reserve its memory",
      remedy: "Under a limit such as `ulimit -v`, start Node with --disable-wasm-trap-handler.",
      cause,
    });
  }
}

export function kernels(): Kernels {
  return kernelInstance().kernels;
}
