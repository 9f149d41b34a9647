import { writeSceneImages } from "../batch/demo/demo-scenes.js";
import { openOutputFolder } from "../batch/files/output-folder.js";
import { simulateScenes } from "../segment/index.js";
import { DEMO_SCENES } from "./demo.js";
import type { FolderDetails } from "./protocol.js";
import { resultFile } from "./server/results.js";
import { routesOf } from "./server/routes.js";
import { serve } from "./server/serve.js";
import { openSession, type SessionOptions } from "./server/session.js";

/** Writes the demo's scenes without their true masks. Labels from an earlier try stay. */
export function writeDemoFolder(path: string): string {
  writeSceneImages(openOutputFolder(path), simulateScenes(DEMO_SCENES.count, DEMO_SCENES));
  return path;
}

export interface StudioOptions extends SessionOptions {
  /** 0 takes any free port. Default: the first free one from 7410. */
  readonly port?: number;
}

/** Serves the studio for a folder of images until the process ends. */
export async function startStudio(
  directory: string,
  options: StudioOptions = {},
): Promise<{ address: string; folder: FolderDetails; images: number }> {
  const session = await openSession(directory, options);
  const site = {
    routes: routesOf(session),
    resultFile: (name: string) => resultFile(session, name),
  };
  return {
    address: await serve(site, options.port),
    folder: session.folder,
    images: session.images.inputs.length,
  };
}
