import { SingleBar } from "cli-progress";

export interface Progress {
  /** Redraws at once if it is time to, so it also works from inside synchronous code. */
  update(fraction: number, note?: string): void;
  /** Removes the bar. Call it before printing anything else, and in a `finally`. */
  stop(): void;
}

const LOG_EVERY_MILLISECONDS = 30_000;

/** Shows progress on standard error: a bar on a terminal, and otherwise a line now and then for the log. */
export function startProgress(title: string): Progress {
  return process.stderr.isTTY ? startBar(title) : startLog(title);
}

function startBar(title: string): Progress {
  const bar = new SingleBar({
    format: `${title} {bar} {percentage}%  {duration_formatted}  {note}`,
    barCompleteChar: "█",
    barIncompleteChar: "░",
    barsize: 24,
    clearOnComplete: true,
    // The library then cuts long lines itself, and leaves no terminal mode behind if the process is killed.
    linewrap: true,
  });
  bar.start(1, 0, { note: "" });
  return { update: (fraction, note = "") => bar.update(fraction, { note }), stop: () => bar.stop() };
}

function startLog(title: string): Progress {
  let logged = performance.now();
  return {
    update(fraction, note = "") {
      if (performance.now() - logged < LOG_EVERY_MILLISECONDS) return;
      logged = performance.now();
      console.error(`${title} ${Math.floor(100 * fraction)}%  ${note}`.trimEnd());
    },
    stop() {},
  };
}
