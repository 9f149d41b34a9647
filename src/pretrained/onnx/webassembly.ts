import { fromBase64 } from "../../core/base64.js";
import { NODE_GLUE, NODE_SCRIPT, PAGE_SCRIPT, WASM_GZIP_BASE64 } from "../generated/runtime.js";
import type { OnnxRuntime } from "./session.js";

const IN_NODE = typeof process !== "undefined" && process.versions?.node !== undefined;

let loading: Promise<OnnxRuntime> | undefined;

/** ONNX Runtime's WebAssembly build, which `scripts/onnx-runtime.ts` embeds. It starts its threads once. */
export function loadWebAssembly(threads: number): Promise<OnnxRuntime> {
  loading ??= load(threads);
  return loading;
}

async function load(threads: number): Promise<OnnxRuntime> {
  const packed = new Blob([fromBase64(WASM_GZIP_BASE64)]).stream();
  const wasmBinary = await new Response(packed.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  const script = moduleUrl(IN_NODE ? NODE_SCRIPT : PAGE_SCRIPT);
  const runtime = await import(/* webpackIgnore: true */ /* @vite-ignore */ script);
  Object.assign(runtime.env.wasm, { wasmBinary, numThreads: threads });
  if (IN_NODE) runtime.env.wasm.wasmPaths = { mjs: moduleUrl(NODE_GLUE) };
  return runtime;
}

/** Node cannot import a blob, and a page's threads cannot share memory with a `data:` script. */
function moduleUrl(text: string): string {
  // Without a name, every line of a stack trace would hold the whole script.
  const source = `${text}\n//# sourceURL=onnxruntime-web`;
  return IN_NODE
    ? `data:text/javascript,${encodeURIComponent(source)}`
    : URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
}
