// The page's side of the documents worker, and dropped folders: see web-app/src/library.

/** How long the worker may take over one call. */
const PATIENCE_MS = 180_000;

/** A worker that starts at its first call, and again after a crash. */
export class DocumentsWorker {
  /** @type {Worker | undefined} */
  #worker;
  /** Replies come in the order of the calls. @type {PromiseWithResolvers<unknown>[]} */
  #calls = [];

  /**
   * Calls a method of `Desk`, in documents/src/worker.rs. Rejects with a `FileProblem`'s JSON.
   * @param {string} method
   * @param {unknown[]} values an `ArrayBuffer` is handed over, and arrives as bytes
   */
  call(method, values) {
    const reply = Promise.withResolvers();
    const buffers = values.filter((value) => value instanceof ArrayBuffer);
    (this.#worker ??= this.#start()).postMessage({ method, values }, buffers);
    this.#calls.push(reply);
    const timer = setTimeout(() => this.close("Stalled"), PATIENCE_MS);
    return reply.promise.finally(() => clearTimeout(timer));
  }

  /** @param {string} problem what the calls under way are told */
  close(problem = "Crashed") {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const call of this.#calls.splice(0)) call.reject(JSON.stringify(problem));
  }

  #start() {
    const worker = new Worker(import.meta.resolve("./library-worker.js"), { type: "module" });
    worker.onerror = () => this.close("NoReader");
    worker.onmessage = ({ data: { value, refusal, fatal } }) => {
      if (worker !== this.#worker) return;
      if (fatal) this.close(fatal);
      else if (refusal) this.#calls.shift()?.reject(refusal);
      else this.#calls.shift()?.resolve(value);
    };
    return worker;
  }
}

/**
 * The files that were dropped, those in folders included. It must be called during the event.
 * @param {DataTransfer} transfer
 */
export async function droppedFiles(transfer) {
  const found = [...transfer.items].map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesIn(entry) : (item.getAsFile() ?? []);
  });
  return (await Promise.all(found)).flat();
}

/**
 * All but the hidden files. What cannot be opened is given as its name.
 * @param {FileSystemEntry} entry
 * @returns {Promise<(File | string)[]>}
 */
async function filesIn(entry) {
  try {
    if (entry.isFile) return [await new Promise((yes, no) => /** @type {FileSystemFileEntry} */ (entry).file(yes, no))];
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    /** @type {FileSystemEntry[]} */
    const entries = [];
    // A folder is listed a hundred entries at a time.
    for (let more; (more = await new Promise((yes, no) => reader.readEntries(yes, no))).length; ) entries.push(...more);
    const shown = entries.filter(({ name }) => !name.startsWith(".")).sort((a, b) => a.name.localeCompare(b.name));
    return (await Promise.all(shown.map(filesIn))).flat();
  } catch {
    return [entry.name];
  }
}
