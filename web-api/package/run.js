// One question at work: drives it, answers for the person, and keeps its events.

/** @import * as api from "./index.js" */
/** @import { Job, Setup } from "./agent.js" */

const NO_ANSWER = "Nobody can answer. Take the most natural reading, and say which you took.";

/**
 * JSON that Rust can read: half of a surrogate pair, as `slice` leaves, would spoil the whole.
 * @param {unknown} value
 * @param {number} [indent]
 */
export function toJson(value, indent) {
  return JSON.stringify(value, (_, each) => (typeof each === "string" ? each.toWellFormed() : each), indent);
}

/** @implements {api.Run} */
export class Run {
  #job;
  /** @type {api.RunEvent[]} */
  #events = [];
  #isWorking = true;
  /** Iterators that wait for an event. @type {(() => void)[]} */
  #waiters = [];

  /**
   * @param {Setup} setup
   * @param {Job} job
   * @param {api.RunOptions} options
   */
  constructor(setup, job, options) {
    this.#job = job;
    this.result = this.#work(setup, options);
    // An error reaches whoever iterates or awaits, and must not also end the process.
    this.result.catch(() => {});
  }

  /** @param {api.Run} run */
  static jobOf(run) {
    if (!(run instanceof Run)) throw new TypeError("This is not a run that `ask` or `resume` returned.");
    return run.#job;
  }

  /** @param {api.Run} run */
  static isWorking(run) {
    return run instanceof Run && run.#isWorking;
  }

  async *[Symbol.asyncIterator]() {
    for (let next = 0; next < this.#events.length || this.#isWorking; ) {
      if (next < this.#events.length) yield this.#events[next++];
      else await new Promise((resolve) => this.#waiters.push(() => resolve(undefined)));
    }
    await this.result;
  }

  /**
   * @param {Setup} setup
   * @param {api.RunOptions} options
   * @returns {Promise<api.Result>}
   */
  async #work(setup, options) {
    const { signal } = options;
    let interrupt = () => {};
    const stop = () => {
      this.#job.send(toJson("stop"));
      interrupt();
    };
    const drive = () =>
      setup.drive(this.#job, (event) => {
        this.#events.push(JSON.parse(event));
        this.#wake();
      });
    try {
      signal?.addEventListener("abort", stop);
      if (signal?.aborted) stop();
      for (let waiting; await drive(), (waiting = JSON.parse(this.#job.waiting())); ) {
        const command = await new Promise((resolve, reject) => {
          interrupt = () => resolve("stop");
          reply(waiting, options).then(resolve, reject);
        });
        this.#job.send(toJson(command));
      }
      // A stop that came between two drives has events still to pass on.
      if (signal?.aborted) await drive();
      const result = JSON.parse(this.#job.result());
      const error = result.status === "done" ? undefined : this.#events.findLast((each) => each.event === "error");
      return { ...result, error: error?.data.message ?? null };
    } catch (error) {
      stop();
      await drive();
      throw error;
    } finally {
      signal?.removeEventListener("abort", stop);
      this.#isWorking = false;
      this.#wake();
    }
  }

  #wake() {
    for (const wake of this.#waiters.splice(0)) wake();
  }
}

/**
 * The command that lets a waiting run go on.
 * @param {api.Waiting} waiting
 * @param {api.RunOptions} options
 */
async function reply(waiting, { approve, clarify }) {
  if (waiting.for === "permission") {
    const id = waiting.question.call_id;
    return (await approve?.(waiting.question)) === true ? { allow: id } : { refuse: id };
  }
  return { answer: String((await clarify?.(waiting.question)) ?? "").trim() || NO_ANSWER };
}
