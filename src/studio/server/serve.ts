import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { pipeline } from "node:stream/promises";
import { isValiError } from "valibot";
import { errorCode, explainFileError } from "../../batch/file-errors.js";
import { InputError } from "../../core/input-error.js";
import { messageOf } from "../message-of.js";
import { checkSender, checkToken, GUARD_HEADERS, LOOPBACK, Refusal, readJsonBody } from "./guards.js";

export interface Reply {
  readonly type: string;
  readonly body: string | Uint8Array | Iterable<Uint8Array>;
  readonly headers?: Readonly<Record<string, string>>;
}

/** `input` is a GET's query or a POST's body. `isWanted` turns false when the page drops the request. */
export type Route = (input: unknown, isWanted: () => boolean) => Reply | Promise<Reply>;
/** By method and path, such as `GET /api/status`. */
export type Routes = ReadonlyMap<string, Route>;

/** The same from run to run where it can be, since a browser keeps unsaved edits by port. */
const USUAL_PORT = 7410;
const PORTS_TRIED = 20;

/** The only files that are served by name. They hold no data, so they need no token. */
const PAGE_FILES = new Map([
  ["GET /", ["index.html", "text/html"]],
  ["GET /main.js", ["main.js", "text/javascript"]],
  ["GET /main.css", ["main.css", "text/css"]],
  ["GET /icon.svg", ["icon.svg", "image/svg+xml"]],
]);

/** Serves the page and its routes until the process ends. Gives the address, with this run's token. */
export async function serve(routes: Routes, port?: number): Promise<string> {
  const token = randomBytes(24).toString("base64url");
  const server = createServer((request, response) => {
    answer(request, response, routes, token)
      .then((reply) => send(response, 200, reply))
      .catch((error) => sendFailure(response, explainFileError(error)));
  });
  await listen(server, port === undefined ? [...usualPorts(), 0] : [port]);
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/?token=${token}`;
}

function usualPorts(): number[] {
  return Array.from({ length: PORTS_TRIED }, (_, step) => USUAL_PORT + step);
}

async function listen(server: Server, [port, ...others]: number[]): Promise<void> {
  try {
    await once(server.listen(port, LOOPBACK), "listening");
  } catch (error) {
    if (others.length > 0) return listen(server, others);
    throw new InputError("port-unavailable", {
      problem: `port ${port} is ${errorCode(error) === "EADDRINUSE" ? "in use" : "not allowed"}`,
      remedy: "Choose another with --port, or leave the option out.",
      cause: error,
    });
  }
}

async function answer(
  request: IncomingMessage,
  response: ServerResponse,
  routes: Routes,
  token: string,
): Promise<Reply> {
  checkSender(request);
  const [path, search] = (request.url ?? "").split("?");
  const name = `${request.method} ${path}`;
  const [file, type] = PAGE_FILES.get(name) ?? [];
  if (file && type) return { type, body: await readFile(new URL(`./studio/${file}`, import.meta.url)) };

  const route = routes.get(name);
  if (!route) throw new Refusal(404, "There is nothing at this address.");
  const query = new URLSearchParams(search);
  checkToken(query.get("token"), token);
  const input = request.method === "POST" ? await readJsonBody(request) : Object.fromEntries(query);
  return route(input, () => !response.destroyed);
}

async function send(response: ServerResponse, status: number, { type, body, headers }: Reply): Promise<void> {
  response.writeHead(status, {
    ...GUARD_HEADERS,
    "Cache-Control": "no-store",
    "Content-Type": type,
    ...headers,
  });
  if (typeof body === "string" || body instanceof Uint8Array) response.end(body);
  else await pipeline(body, response);
}

async function sendFailure(response: ServerResponse, error: unknown): Promise<void> {
  // A download that broke off must not look complete.
  if (response.headersSent) response.destroy();
  else await send(response, statusOf(error), { type: "text/plain; charset=utf-8", body: messageOf(error) });
}

function statusOf(error: unknown): number {
  if (error instanceof Refusal) return error.status;
  if (isValiError(error)) return 400;
  return error instanceof InputError ? 422 : 500;
}
