import { availableThreads } from "../../kernels/thread-launcher.js";
import { encodeModel } from "./encode-model.js";
import type { Tensor, Value } from "./graph.js";

/** The part of ONNX Runtime's interface that we use. `onnxruntime-node` and `onnxruntime-web` both have it. */
export interface OnnxRuntime {
  readonly InferenceSession: { create(model: Uint8Array, options: object): Promise<RuntimeSession> };
  readonly Tensor: {
    new (type: "float32", data: Float32Array, shape: readonly number[]): unknown;
    new (type: "int64", data: BigInt64Array, shape: readonly number[]): unknown;
  };
}

interface RuntimeSession {
  run(inputs: object): Promise<Record<string, { readonly dims: readonly number[]; readonly data: unknown }>>;
  release(): Promise<void>;
}

export interface RuntimeOptions {
  /** Default: one for each core. In WebAssembly, the first network that a thread loads sets it for all. */
  readonly threads?: number;
  /** The module `onnxruntime-node`, to run natively. Default: the WebAssembly build in this package. */
  readonly runtime?: OnnxRuntime;
}

export type Inputs = Readonly<Record<string, Tensor<Float32Array | BigInt64Array>>>;

export interface Session<Output extends string> {
  run(inputs: Inputs): Promise<Record<Output, Tensor>>;
  release(): Promise<void>;
}

export async function createSession<Output extends string>(
  outputs: Readonly<Record<Output, Value>>,
  options: RuntimeOptions,
): Promise<Session<Output>> {
  const { threads = availableThreads() } = options;
  const runtime = options.runtime ?? (await (await import("./webassembly.js")).loadWebAssembly(threads));
  const session = await runtime.InferenceSession.create(encodeModel(outputs), {
    intraOpNumThreads: threads,
    logSeverityLevel: ERRORS_ONLY,
    extra: {
      session: {
        // Without this, sums of 8-bit products overflow on x86 processors that lack VNNI.
        x64quantprecision: "1",
        // Idle threads would otherwise spin on the cores that our own kernels need next.
        force_spinning_stop: "1",
      },
    },
  });
  return {
    async run(inputs) {
      const feeds = mapValues(inputs, ({ data, shape }) =>
        data instanceof Float32Array
          ? new runtime.Tensor("float32", data, shape)
          : new runtime.Tensor("int64", data, shape),
      );
      return mapValues(await session.run(feeds), ({ dims, data }) => ({
        shape: dims,
        data: data as Float32Array,
      }));
    },
    release: () => session.release(),
  };
}

const ERRORS_ONLY = 3;

function mapValues<From, To>(record: Readonly<Record<string, From>>, map: (value: From) => To) {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value)])) as Record<
    string,
    To
  >;
}
