/** Takes work that may end in any order, and consumes its outcomes one at a time, in the order it was added. */
export class InOrder<Outcome> {
  readonly #unconsumed: Promise<void>[] = [];
  #last = Promise.resolve();

  constructor(
    private readonly window: number,
    private readonly consume: (outcome: Outcome) => void | Promise<void>,
  ) {}

  /** Waits while the window is full, so that work is started no faster than it is consumed. */
  async add(work: Promise<Outcome>): Promise<void> {
    this.#last = this.#last.then(() => work).then(this.consume);
    // A failure is thrown in its turn, by a later `add` or by `finish`.
    for (const promise of [work, this.#last]) promise.catch(() => {});
    if (this.#unconsumed.push(this.#last) > this.window) await this.#unconsumed.shift();
  }

  finish(): Promise<void> {
    return this.#last;
  }
}
