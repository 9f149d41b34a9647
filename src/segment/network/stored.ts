import { fromBase64, toBase64 } from "../../core/base64.js";
import { allocateCopy, view } from "../../kernels/memory.js";
import type { Network } from "./encoder-decoder.js";
import { architectureOf } from "./layers.js";

/** Networks of one architecture, as JSON data. */
export interface StoredNetworks {
  /** The channels of each level, in blocks of eight. */
  readonly widths: readonly number[];
  /** For each network, its weights as little-endian float32 in base 64. */
  readonly weights: readonly string[];
}

const decoded = new WeakMap<StoredNetworks, Uint8Array[]>();

export function storeNetworks(networks: readonly Network[]): StoredNetworks {
  const weights = networks.map(({ architecture, weights }) =>
    toBase64(view(Uint8Array, weights, 4 * architecture.weightCount)),
  );
  return { widths: networks[0].architecture.widths, weights };
}

/** The networks, in scratch memory. */
export function loadNetworks(stored: StoredNetworks, classes: number): Network[] {
  const architecture = architectureOf(stored.widths, classes);
  const bytes = decoded.get(stored) ?? stored.weights.map(fromBase64);
  decoded.set(stored, bytes);
  return bytes.map((weights) => ({ architecture, weights: allocateCopy(Uint8Array, weights).byteOffset }));
}
