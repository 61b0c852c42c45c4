// Runs one job in a worker of its own: see web-app/src/tables. Ending the worker is how a query is
// stopped, and it also frees SQLite's memory and leaves nothing behind for the next query.

/** @param {string} name */
const failure = (name) => Object.assign(new Error(name), { name });

export class TablesWorker {
  /** @type {Worker | undefined} */
  #worker;
  #timer = 0;

  /**
   * Resolves to the job's result as JSON. Rejects with the worker's `{name, message}` or
   * `{english, chinese}`, or with "NoEngine" or "TimedOut".
   * @param {string} job as JSON
   * @param {Blob[]} files
   * @param {number} limitMs counted from when the engine and the files are loaded
   * @returns {Promise<string>}
   */
  run(job, files, limitMs) {
    return new Promise((resolve, reject) => {
      const worker = (this.#worker = new Worker(import.meta.resolve("./tables-worker.js"), { type: "module" }));
      worker.onerror = () => reject(failure("NoEngine"));
      worker.onmessage = ({ data }) => {
        if (data.started) this.#timer = setTimeout(() => reject(failure("TimedOut")), limitMs);
        else if (data.error) reject(data.error);
        else resolve(data.result);
      };
      worker.postMessage({ job: JSON.parse(job), files });
    });
  }

  close() {
    clearTimeout(this.#timer);
    this.#worker?.terminate();
  }
}
