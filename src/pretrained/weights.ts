import { InputError } from "../core/input-error.js";
import type { Tensor } from "./onnx/graph.js";

export type NetworkName = "backbone" | "outliner";

export interface WeightsFile {
  readonly title: string;
  /** The makers' repository on huggingface.co, which holds the file as `model.safetensors`. */
  readonly repository: string;
  readonly bytes: number;
  readonly sha256: string;
  readonly licence: string;
}

export const WEIGHTS: Readonly<Record<NetworkName, WeightsFile>> = {
  backbone: {
    title: "DINOv2-small",
    repository: "facebook/dinov2-small",
    bytes: 88_249_960,
    sha256: "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
    licence: "Apache-2.0",
  },
  outliner: {
    title: "SAM 2.1 tiny",
    repository: "facebook/sam2.1-hiera-tiny",
    bytes: 155_908_064,
    sha256: "48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7",
    licence: "Apache-2.0",
  },
};

export function weightsUrl({ repository }: WeightsFile, hub = "https://huggingface.co"): string {
  return `${hub}/${repository}/resolve/main/model.safetensors`;
}

/** Gives the tensor of a name, as PyTorch calls it. */
export type Weights = (name: string) => Tensor;

/** The weights whose names start with `prefix` and a dot. */
export function under(weights: Weights, prefix: string): Weights {
  return (name) => weights(`${prefix}.${name}`);
}

/**
 * A safetensors file is the length of its header in 8 bytes, the header in JSON, and the tensors. Only the
 * makers' own file is taken, so all of them are float32 and have the shapes that the graphs assume.
 */
export async function readWeights(expected: WeightsFile, file: Uint8Array | ArrayBuffer): Promise<Weights> {
  const bytes = aligned(file);
  const difference = await differenceFrom(expected, bytes);
  if (difference) {
    throw new InputError("wrong-weights", {
      problem: `these are not the weights of ${expected.title}: ${difference}`,
      remedy: `Download them from ${weightsUrl(expected)}`,
    });
  }
  const headerEnd = 8 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(bytes.subarray(8, headerEnd)));
  return (name) => {
    const [start, end] = header[name].data_offsets;
    const data = new Float32Array(bytes.buffer, bytes.byteOffset + headerEnd + start, (end - start) / 4);
    return { shape: header[name].shape, data };
  };
}

/** The bytes where floats can be read in place; a copy only if need be. */
function aligned(file: Uint8Array | ArrayBuffer): Uint8Array<ArrayBuffer> {
  const inPlace =
    file instanceof Uint8Array && file.buffer instanceof ArrayBuffer && file.byteOffset % 4 === 0;
  return inPlace ? (file as Uint8Array<ArrayBuffer>) : new Uint8Array(file as ArrayBuffer);
}

/** How the bytes differ from the makers' file, if they do. */
export async function differenceFrom(
  expected: WeightsFile,
  bytes: Uint8Array<ArrayBuffer>,
): Promise<string | undefined> {
  if (bytes.length !== expected.bytes) return `there are ${bytes.length} bytes, not ${expected.bytes}`;
  // A page that is served without HTTPS has no SHA-256, and must make do with the length.
  if (!crypto.subtle) return undefined;
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  const sha256 = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return sha256 === expected.sha256 ? undefined : "the SHA-256 differs";
}
