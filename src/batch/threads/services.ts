/**
 * What a thread can be asked to do. A service is made from a setup, and then answers tasks; all three are plain
 * data. Up to its `handful` of frames or files are done before threads would have started and warmed up.
 */
export const SERVICES = {
  convert: { handful: 16, load: async () => (await import("../convert/convert-frames.js")).frameConverter },
  compare: { handful: 48, load: async () => (await import("../score/compare-files.js")).fileComparer },
  survey: { handful: 96, load: async () => (await import("../labels/read-labels.js")).pngDecoder },
};

export type Service = keyof typeof SERVICES;
type Maker<S extends Service> = Awaited<ReturnType<(typeof SERVICES)[S]["load"]>>;
export type SetupOf<S extends Service> = Parameters<Maker<S>>[0];
export type TaskOf<S extends Service> = Parameters<ReturnType<Maker<S>>>[0];
export type OutcomeOf<S extends Service> = Awaited<ReturnType<ReturnType<Maker<S>>>>;

/** Load a service's code; make it the one that answers; or answer a task. Only a task has an outcome. */
export type Message = { load: Service } | { use: Service; setup: unknown } | { task: unknown };

/** Gives the function that handles one thread's messages. Each must have ended before the next is given. */
export function serviceHost(): (message: Message) => Promise<unknown> {
  let answer: (task: never) => unknown;
  return async (message) => {
    if ("task" in message) return answer(message.task as never);
    if ("load" in message) await SERVICES[message.load].load();
    else answer = (await SERVICES[message.use].load())(message.setup as never);
    return undefined;
  };
}
