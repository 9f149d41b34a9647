import type { FileTrainOptions } from "../../batch/examples.js";
import { downloadWeights, hasWeights, type ModelsOption } from "../../batch/weights/index.js";
import { type NetworkName, WEIGHTS } from "../../pretrained/index.js";
import { messageOf, type Status, type WeightsState } from "../protocol.js";
import type { Clock } from "./clock.js";

export type BackboneUse = FileTrainOptions["backbone"];

/** Whether the pretrained networks can be used, and the download of those that cannot yet. */
export class Weights {
  readonly states: Status["weights"] = {};

  constructor(
    readonly backboneUse: BackboneUse,
    readonly options: ModelsOption,
    private readonly clock: Clock,
  ) {
    const names: NetworkName[] = backboneUse === "none" ? ["outliner"] : ["backbone", "outliner"];
    for (const name of names) this.#set(name, { ready: hasWeights(name, options) });
  }

  isReady(name: NetworkName): boolean {
    return this.states[name]?.ready === true;
  }

  /** Returns at once. Pages follow it in the status. */
  download(name: NetworkName): void {
    const state = this.states[name];
    if (!state || state.ready || state.fraction !== undefined) return;
    const onProgress = (received: number, total: number) =>
      this.#set(name, { ready: false, fraction: received / total });
    onProgress(0, 1);
    downloadWeights(name, { ...this.options, onProgress }).then(
      () => this.#set(name, { ready: true }),
      (error) => this.fail(name, error),
    );
  }

  fail(name: NetworkName, error: unknown): void {
    this.#set(name, { ready: false, failure: messageOf(error) });
  }

  #set(name: NetworkName, state: Pick<WeightsState, "ready" | "fraction" | "failure">): void {
    const { title, licence, bytes } = WEIGHTS[name];
    this.states[name] = { title, licence, bytes, ...state };
    this.clock.tick();
  }
}
