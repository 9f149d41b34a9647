import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** A file's text: UTF-8, UTF-16 with a byte-order mark, or else Windows-1252, which Node 20's own decoder misreads. */
export function decodeText(contents: Uint8Array | string): string {
  if (typeof contents === "string") return contents.replace(/^\ufeff/, "");
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(contents);
  } catch {
    return legacyHookDecode(contents, "windows-1252");
  }
}
