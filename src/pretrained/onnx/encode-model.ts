import { PbfWriter } from "pbf";
import type { Attribute, Constant, Input, Operation, Value } from "./graph.js";

// The numbers of the fields and types that we use, from onnx.proto.
const MODEL = { irVersion: 1, graph: 7, operatorSet: 8 };
const OPERATOR_SET = { domain: 1, version: 2 };
const GRAPH = { node: 1, name: 2, initializer: 5, input: 11, output: 12 };
const NODE = { input: 1, output: 2, operator: 4, attribute: 5, domain: 7 };
const ATTRIBUTE = { name: 1, float: 2, integer: 3, text: 4, integers: 8, type: 20 };
const ATTRIBUTE_TYPE = { float: 1, integer: 2, text: 3, integers: 7 };
const TENSOR = { lengths: 1, type: 2, name: 8, bytes: 9 };
const TENSOR_TYPE = { float32: 1, int8: 3, int64: 7 };
const VALUE_INFO = { name: 1, type: 2 };
const TYPE = { tensor: 1, element: 1, shape: 2, dimension: 1, length: 1, lengthName: 2 };

const IR_VERSION = 9;
const OPERATOR_SETS = { "": 20, "com.microsoft": 1 };

/** The ONNX file of the network that computes these float32 outputs. */
export function encodeModel(outputs: Readonly<Record<string, Value>>): Uint8Array {
  const writer = new PbfWriter();
  writer.writeVarintField(MODEL.irVersion, IR_VERSION);
  for (const [domain, version] of Object.entries(OPERATOR_SETS)) {
    message(writer, MODEL.operatorSet, () => {
      writer.writeStringField(OPERATOR_SET.domain, domain);
      writer.writeVarintField(OPERATOR_SET.version, version);
    });
  }
  message(writer, MODEL.graph, () => writeGraph(writer, outputs));
  return writer.finish();
}

function message(writer: PbfWriter, field: number, writeFields: () => void): void {
  writer.writeMessage(field, writeFields, undefined);
}

function writeGraph(writer: PbfWriter, outputs: Readonly<Record<string, Value>>): void {
  const names = new Map<Value, string>();

  /** Writes a value once, after all that it depends on, and gives its name. */
  function visit(value: Value | undefined): string {
    if (!value) return "";
    const known = names.get(value);
    if (known) return known;
    const operands = "operator" in value ? value.operands.map(visit) : [];
    const name = "name" in value ? value.name : `v${names.size}`;
    names.set(value, name);
    if ("operator" in value) writeNode(writer, value, operands, name);
    else if ("data" in value) writeConstant(writer, value, name);
    else writePort(writer, GRAPH.input, value);
    return name;
  }

  writer.writeStringField(GRAPH.name, "network");
  for (const [name, value] of Object.entries(outputs)) {
    writeNode(writer, { operator: "Identity", attributes: {} }, [visit(value)], name);
    writePort(writer, GRAPH.output, { name, type: "float32" });
  }
}

function writeNode(
  writer: PbfWriter,
  { operator, attributes }: Omit<Operation, "operands">,
  operands: readonly string[],
  output: string,
): void {
  const path = operator.split(".");
  message(writer, GRAPH.node, () => {
    for (const operand of operands) writer.writeStringField(NODE.input, operand);
    writer.writeStringField(NODE.output, output);
    writer.writeStringField(NODE.operator, path[path.length - 1]);
    writer.writeStringField(NODE.domain, path.slice(0, -1).join("."));
    for (const [name, value] of Object.entries(attributes)) {
      message(writer, NODE.attribute, () => writeAttribute(writer, name, value));
    }
  });
}

function writeAttribute(writer: PbfWriter, name: string, value: Attribute): void {
  writer.writeStringField(ATTRIBUTE.name, name);
  if (typeof value === "number") {
    writer.writeVarintField(ATTRIBUTE.type, ATTRIBUTE_TYPE.integer);
    writer.writeVarintField(ATTRIBUTE.integer, value);
  } else if (typeof value === "string") {
    writer.writeVarintField(ATTRIBUTE.type, ATTRIBUTE_TYPE.text);
    writer.writeStringField(ATTRIBUTE.text, value);
  } else if ("float" in value) {
    writer.writeVarintField(ATTRIBUTE.type, ATTRIBUTE_TYPE.float);
    writer.writeFloatField(ATTRIBUTE.float, value.float);
  } else {
    writer.writeVarintField(ATTRIBUTE.type, ATTRIBUTE_TYPE.integers);
    writer.writePackedVarint(ATTRIBUTE.integers, [...value]);
  }
}

function writeConstant(writer: PbfWriter, { shape, data }: Constant, name: string): void {
  const type = data instanceof Float32Array ? "float32" : data instanceof Int8Array ? "int8" : "int64";
  message(writer, GRAPH.initializer, () => {
    writer.writePackedVarint(TENSOR.lengths, [...shape]);
    writer.writeVarintField(TENSOR.type, TENSOR_TYPE[type]);
    writer.writeStringField(TENSOR.name, name);
    writer.writeBytesField(TENSOR.bytes, new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
  });
}

function writePort(writer: PbfWriter, field: number, port: Pick<Input, "name" | "type"> & Partial<Input>) {
  const writeLength = (length: number | string) =>
    typeof length === "number"
      ? writer.writeVarintField(TYPE.length, length)
      : writer.writeStringField(TYPE.lengthName, length);
  const writeShape = () => {
    for (const length of port.lengths ?? []) message(writer, TYPE.dimension, () => writeLength(length));
  };
  const writeTensorType = () => {
    writer.writeVarintField(TYPE.element, TENSOR_TYPE[port.type]);
    if (port.lengths) message(writer, TYPE.shape, writeShape);
  };
  message(writer, field, () => {
    writer.writeStringField(VALUE_INFO.name, port.name);
    message(writer, VALUE_INFO.type, () => message(writer, TYPE.tensor, writeTensorType));
  });
}
