import { timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";

export const LOOPBACK = "127.0.0.1";

/** A request that is turned away before it reaches the user's data. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** The page may load nothing but its own files, and no other site may frame it, read it or learn its address. */
export const GUARD_HEADERS = {
  "Content-Security-Policy":
    "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
};

/** A foreign `Host` is a site that has pointed its name at this machine; a foreign `Origin` is one that calls it. */
export function checkSender({ headers: { host, origin }, socket }: IncomingMessage): void {
  const ownHosts = [LOOPBACK, "localhost"].map((name) => new URL(`http://${name}:${socket.localPort}`).host);
  if (!ownHosts.includes(host ?? "") || (origin !== undefined && origin !== `http://${host}`)) {
    throw new Refusal(403, "The studio answers only its own page.");
  }
}

export function checkToken(given: string | null, token: string): void {
  const [theirs, ours] = [Buffer.from(given ?? ""), Buffer.from(token)];
  if (theirs.length !== ours.length || !timingSafeEqual(theirs, ours)) {
    throw new Refusal(401, "Open the whole address that the studio printed, with its token.");
  }
}

/** Far above the largest edit, which is a noisy mask of a large frame. */
const LARGEST_BODY_BYTES = 64 * 2 ** 20;

export async function readJsonBody(request: IncomingMessage): Promise<unknown> {
  // Node holds a body to its stated length, so one without a length is all that could grow unchecked.
  if (!(Number(request.headers["content-length"]) <= LARGEST_BODY_BYTES)) {
    throw new Refusal(413, "The request is too large, or does not state its length.");
  }
  const body = Buffer.concat(await request.toArray()).toString();
  try {
    return JSON.parse(body);
  } catch {
    throw new Refusal(400, "The request is not JSON.");
  }
}
