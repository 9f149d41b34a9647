/** JSON with pixels attached. On the wire: the JSON's length in four bytes, the JSON, then the pixels. */
export interface Packet<Details> {
  readonly details: Details;
  readonly bytes: Uint8Array;
}

const LENGTH_BYTES = 4;

export function encodePacket({ details, bytes }: Packet<unknown>): Uint8Array {
  const text = new TextEncoder().encode(JSON.stringify(details));
  const wire = new Uint8Array(LENGTH_BYTES + text.length + bytes.length);
  new DataView(wire.buffer).setUint32(0, text.length);
  wire.set(text, LENGTH_BYTES);
  wire.set(bytes, LENGTH_BYTES + text.length);
  return wire;
}

/** The pixels get a buffer of their own, which any typed array may view. */
export function decodePacket<Details>(wire: ArrayBuffer): Packet<Details> {
  const length = new DataView(wire).getUint32(0);
  const text = new TextDecoder().decode(new Uint8Array(wire, LENGTH_BYTES, length));
  return { details: JSON.parse(text), bytes: new Uint8Array(wire.slice(LENGTH_BYTES + length)) };
}
