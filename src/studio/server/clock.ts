/** Numbers the states of the studio, so that a page can tell what it must ask for again. */
export class Clock {
  /** Counting on from the time, a server that is started again is ahead of any page that is still open. */
  version = Date.now() * 1000;
  /** The version at which something that masks and results depend on last changed. */
  revision = this.version;

  tick(): void {
    this.version++;
  }

  revise(): number {
    this.revision = ++this.version;
    return this.revision;
  }
}
