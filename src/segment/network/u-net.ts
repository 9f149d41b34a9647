import type { Kernels } from "../../kernels/instance.js";
import { allocate, type Pointer, withScratch } from "../../kernels/memory.js";
import type { Architecture, Layer } from "./layers.js";
import { convolved, plusEnlarged, pooled, type Tensor, tensorBytes } from "./tensor.js";

export interface Network {
  readonly architecture: Architecture;
  readonly weights: Pointer;
}

/** Where a backward pass finds each layer's transposed weights, and adds up the gradient. */
export interface Backward {
  readonly transposed: ReadonlyMap<Layer, Pointer>;
  readonly gradient: Pointer;
}

/** A result, and the way from the loss's gradient for it to the gradient for its input. */
export interface Pass {
  readonly output: Tensor;
  back(delta: Tensor, backward: Backward): Tensor;
}

/** The scores that the head makes of the learned features. */
export function runNetwork(kernels: Kernels, { architecture, weights }: Network, input: Tensor): Pass {
  function convolution(layer: Layer, source: Tensor): Pass {
    const { inputs, outputs, size, leak } = layer;
    const { width, height } = source;
    const output = convolved(kernels, source, weights + 4 * layer.offset, layer);
    return {
      output,
      back(delta, { transposed, gradient }) {
        if (leak !== 1) kernels.rectifierGradient(delta.data, output.data, tensorBytes(output), leak);
        withScratch(() =>
          kernels.addWeightGradient(
            gradient + 4 * layer.offset,
            source.data,
            delta.data,
            width,
            height,
            inputs,
            outputs,
            size,
            allocate(tensorBytes(source) + tensorBytes(delta)),
          ),
        );
        // Nothing is learned from the gradient for the image itself.
        if (source === input) return delta;
        return convolved(kernels, delta, transposed.get(layer) as Pointer, {
          outputs: inputs,
          size,
          leak: 1,
        });
      },
    };
  }

  function convolutions(layers: readonly Layer[], source: Tensor): Pass {
    const passes: Pass[] = [];
    for (const layer of layers) passes.push(convolution(layer, passes.at(-1)?.output ?? source));
    return chain(passes);
  }

  /** up(x + enlarge(bridge(deeper(average(x))))), with x = down(source): a U-Net whose skips add. */
  function level(depth: number, source: Tensor): Pass {
    const { down, bridge, up } = architecture.levels[depth];
    const encoded = convolutions(down, source);
    if (!bridge) return encoded;
    const deeper = level(depth + 1, pooled(kernels, encoded.output, 1 / 4));
    const coarse = chain([deeper, convolution(bridge, deeper.output)]);
    const joined: Pass = {
      output: plusEnlarged(kernels, encoded.output, coarse.output, 1),
      back: (delta, backward) =>
        plusEnlarged(kernels, delta, coarse.back(pooled(kernels, delta, 1), backward), 1 / 4),
    };
    return chain([encoded, joined, convolutions(up, joined.output)]);
  }

  const body = level(0, input);
  return chain([body, convolution(architecture.head, body.output)]);
}

function chain(passes: readonly Pass[]): Pass {
  return {
    output: passes[passes.length - 1].output,
    back: (delta, backward) => passes.reduceRight((later, pass) => pass.back(later, backward), delta),
  };
}
