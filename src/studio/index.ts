import type { FolderDetails } from "./protocol.js";
import { routesOf } from "./server/routes.js";
import { serve } from "./server/serve.js";
import { openSession, type SessionOptions } from "./server/session.js";

export interface StudioOptions extends SessionOptions {
  /** 0 takes any free port. Default: the first free one from 7410. */
  readonly port?: number;
}

/** Serves the studio for a folder of images until the process ends. */
export async function startStudio(
  directory: string,
  options: StudioOptions = {},
): Promise<{ address: string; folder: FolderDetails }> {
  const session = await openSession(directory, options);
  return { address: await serve(routesOf(session), options.port), folder: session.folder };
}
