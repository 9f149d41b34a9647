import { type SimulatedScene, simulateScenes } from "../segment/simulated-scenes.js";

/** What the studio opens without a folder: simulated hands on a desk. */
export function demoScenes(): SimulatedScene[] {
  return simulateScenes(16, { width: 400 });
}
