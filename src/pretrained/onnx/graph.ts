// A network is written as an expression of these values, and `encodeModel` turns it into an ONNX file.

export interface Tensor<Data = Float32Array> {
  readonly shape: readonly number[];
  /** Row-major. */
  readonly data: Data;
}

export type Constant = Tensor<Float32Array | Int8Array | BigInt64Array>;

/** A plain number is an integer; ONNX wants real attributes marked as such. */
export type Attribute = number | string | readonly number[] | { readonly float: number };

export interface Input {
  readonly name: string;
  readonly type: "float32" | "int64";
  /** A name stands for a length that is only known when the network runs. */
  readonly lengths: readonly (number | string)[];
}

export interface Operation {
  /** As in onnx.ai/onnx/operators, or `com.microsoft.NAME` for one of ONNX Runtime's own. */
  readonly operator: string;
  /** `undefined` leaves an optional operand out. */
  readonly operands: readonly (Value | undefined)[];
  readonly attributes: Readonly<Record<string, Attribute>>;
}

export type Value = Input | Constant | Operation;

export function op(
  operator: string,
  operands: Operation["operands"],
  attributes: Operation["attributes"] = {},
): Operation {
  return { operator, operands, attributes };
}

export function input(name: string, lengths: Input["lengths"], type: Input["type"] = "float32"): Input {
  return { name, type, lengths };
}

export function integers(values: readonly number[]): Tensor<BigInt64Array> {
  return { shape: [values.length], data: BigInt64Array.from(values, BigInt) };
}

export function floats(values: readonly number[], shape: readonly number[] = [values.length]): Tensor {
  return { shape, data: Float32Array.from(values) };
}

export const add = (a: Value, b: Value) => op("Add", [a, b]);

export const concat = (parts: readonly Value[], axis: number) => op("Concat", parts, { axis });

/** One length may be −1, for whatever is left. */
export const reshape = (x: Value, shape: readonly number[]) => op("Reshape", [x, integers(shape)]);

export const transpose = (x: Value, order: readonly number[]) => op("Transpose", [x], { perm: order });

/** Entries `start` to `end` − 1 along one axis. */
export function slice(x: Value, axis: number, start: number, end = 2 ** 31): Value {
  return op("Slice", [x, integers([start]), integers([end]), integers([axis])]);
}
