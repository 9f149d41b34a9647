import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import * as v from "valibot";
import { errorCode, explainFileError } from "../../batch/files/file-errors.js";
import { InputError } from "../../core/input-error.js";
import { messageOf } from "../protocol.js";

const LOOPBACK = "127.0.0.1";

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
const GUARD_HEADERS = {
  "Content-Security-Policy":
    "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "Cache-Control": "no-store",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
};

/** A foreign `Host` is a site that has pointed its name at this machine; a foreign `Origin` is one that calls it. */
function checkSender({ headers: { host, origin }, socket }: IncomingMessage): void {
  const ownHosts = [LOOPBACK, "localhost"].map((name) => new URL(`http://${name}:${socket.localPort}`).host);
  if (!ownHosts.includes(host ?? "") || (origin !== undefined && origin !== `http://${host}`)) {
    throw new Refusal(403, "The studio answers only its own page.");
  }
}

function checkToken(given: string | null, token: string): void {
  const [theirs, ours] = [Buffer.from(given ?? ""), Buffer.from(token)];
  if (theirs.length !== ours.length || !timingSafeEqual(theirs, ours)) {
    throw new Refusal(401, "Open the whole address that the studio printed, with its token.");
  }
}

/** Far above the largest edit, which is a noisy mask of a large frame. */
const LARGEST_BODY_BYTES = 64 * 2 ** 20;

async function readJsonBody(request: IncomingMessage): Promise<unknown> {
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

export interface Reply {
  readonly type: string;
  readonly body: string | Uint8Array;
  /** Default 200. */
  readonly status?: number;
  readonly headers?: Readonly<Record<string, string>>;
}

/** `input` is a GET's query or a POST's body. `isWanted` turns false when the page drops the request. */
export type Route = (input: unknown, isWanted: () => boolean) => Reply | Promise<Reply>;

export function checked<Input>(
  schema: v.GenericSchema<unknown, Input>,
  handle: (input: Input, isWanted: () => boolean) => Reply | Promise<Reply>,
): Route {
  return (input, isWanted) => handle(v.parse(schema, input), isWanted);
}

export function json<Value>(value: Value): Reply {
  return { type: "application/json", body: JSON.stringify(value) };
}

export interface Site {
  /** By method and path, such as `GET /api/status`. */
  readonly routes: Readonly<Record<string, Route>>;
  /** By its path below the folder of results. */
  resultFile(name: string): Promise<Reply>;
}

/** The same from run to run where it can be, since a browser keeps unsaved edits by port. */
const USUAL_PORTS = Array.from({ length: 20 }, (_, step) => 7410 + step);
const Port = v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(65_535));

/** The only files that are served by name. They hold no data, so they need no token. */
const PAGE_FILES = new Map([
  ["GET /", ["index.html", "text/html"]],
  ["GET /main.js", ["main.js", "text/javascript"]],
  ["GET /main.css", ["main.css", "text/css"]],
  ["GET /icon.svg", ["icon.svg", "image/svg+xml"]],
]);

/**
 * The report is a file in the user's folder, which anyone may have written. So it runs apart from the page, and its
 * address holds a key that opens nothing but the results.
 */
const REPORT_HEADERS = {
  "Content-Security-Policy":
    "sandbox allow-scripts allow-modals allow-downloads allow-popups; default-src 'none'; img-src 'self' data:; font-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'; frame-ancestors 'none'",
  "Cross-Origin-Resource-Policy": "cross-origin",
};

/** Serves the page and its routes until the process ends. Gives the address, with this run's token. */
export async function serve(site: Site, port?: number): Promise<string> {
  const [token, reportKey] = [0, 1].map(() => randomBytes(24).toString("base64url"));
  const ports = new Set<number>();
  const report = { Location: `/results/${reportKey}/report.html` };
  const routes: Site["routes"] = {
    ...site.routes,
    "GET /api/report": () => ({ status: 303, type: "text/plain", body: "", headers: report }),
    // The page asks for this when the browser holds unsaved edits from a studio that ran on another port.
    "POST /api/listen": checked(v.object({ port: Port }), async ({ port }) =>
      json(ports.has(port) ? port : await open([port], "Stop the program that has it, and try again.")),
    ),
  };

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<Reply> {
    checkSender(request);
    const [path, search] = (request.url ?? "").split("?");
    const name = `${request.method} ${path}`;
    const [file, type] = PAGE_FILES.get(name) ?? [];
    if (file && type) return { type, body: await readFile(new URL(`./studio/${file}`, import.meta.url)) };
    const [, key, result] = /^GET \/results\/([^/]*)\/(.+)$/.exec(name) ?? [];
    if (result) {
      checkToken(key, reportKey);
      const reply = await site.resultFile(decodeURIComponent(result));
      return { ...reply, headers: { ...reply.headers, ...REPORT_HEADERS } };
    }

    const route = routes[name];
    if (!route) throw new Refusal(404, "There is nothing at this address.");
    const query = new URLSearchParams(search);
    checkToken(query.get("token"), token);
    const input = request.method === "POST" ? await readJsonBody(request) : Object.fromEntries(query);
    return route(input, () => !response.destroyed);
  }

  async function open(candidates: number[], remedy: string): Promise<number> {
    const server = createServer((request, response) => {
      answer(request, response)
        .catch((error) => failure(explainFileError(error)))
        .then(({ status = 200, type, body, headers }) =>
          response.writeHead(status, { ...GUARD_HEADERS, "Content-Type": type, ...headers }).end(body),
        );
    });
    await listen(server, candidates, remedy);
    const opened = (server.address() as AddressInfo).port;
    ports.add(opened);
    return opened;
  }

  const candidates = port === undefined ? [...USUAL_PORTS, 0] : [port];
  const first = await open(candidates, "Choose another `port`, or leave the option out.");
  return `http://${LOOPBACK}:${first}/?token=${token}`;
}

async function listen(server: Server, [port, ...others]: number[], remedy: string): Promise<void> {
  try {
    await once(server.listen(port, LOOPBACK), "listening");
  } catch (error) {
    if (others.length > 0) return listen(server, others, remedy);
    throw new InputError("port-unavailable", {
      problem: `port ${port} is ${errorCode(error) === "EADDRINUSE" ? "in use" : "not allowed"}`,
      remedy,
      cause: error,
    });
  }
}

function failure(error: unknown): Reply {
  return { status: statusOf(error), type: "text/plain; charset=utf-8", body: messageOf(error) };
}

function statusOf(error: unknown): number {
  if (error instanceof Refusal) return error.status;
  if (v.isValiError(error)) return 400;
  return error instanceof InputError ? 422 : 500;
}
