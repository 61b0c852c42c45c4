// Reads a table file into a database, or runs one query. The jobs are made in web-app/src/tables.

import { describe, open, query, save } from "./sqlite.js";

const SQLITE_MARK = "SQLite format 3\0";
/** Whole groups of three bytes, so that the pieces of base64 can simply be joined. */
const PIECE_BYTES = 3 << 12;

/**
 * @typedef {{kind: "read", name: string}} Read
 * @typedef {{kind: "query"} & import("./sqlite.js").Query} Query
 * @param {MessageEvent<{job: Read | Query, files: Blob[]}>} message
 */
onmessage = async ({ data: { job, files } }) => {
  try {
    const result = job.kind === "read" ? await read(job.name, files[0]) : await ask(job, files);
    postMessage({ result: JSON.stringify(result) });
  } catch (error) {
    postMessage({ error: error instanceof Error ? { name: error.name, message: error.message } : error });
  }
};

/**
 * @param {string} name
 * @param {Blob} file
 */
async function read(name, file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const isDatabase = (await file.slice(0, SQLITE_MARK.length).text()) === SQLITE_MARK;
  const database = await open(isDatabase ? [bytes] : []);
  if (isDatabase) {
    postMessage({ started: true });
    return { tables: describe(database), packed: await pack(bytes) };
  }
  const importTables = await loadImporter();
  postMessage({ started: true });
  const made = importTables(name, bytes, (sql) => database.exec(sql));
  const notes = (/** @type {string} */ table) => made.find((each) => each.name === table)?.notes;
  const tables = describe(database).map((table) => ({ ...table, notes: notes(table.name) }));
  return { tables, packed: await pack(save(database)) };
}

/**
 * @param {Query} job
 * @param {Blob[]} files
 */
async function ask(job, files) {
  const database = await open(await Promise.all(files.map(unpack)));
  postMessage({ started: true });
  return query(database, job);
}

async function loadImporter() {
  try {
    const module = await import("./footnote-tables.js");
    await module.default();
    return module.importTables;
  } catch {
    throw Object.assign(new Error(), { name: "NoEngine" });
  }
}

/**
 * The store and its backups hold text, so a database is kept as gzip in base64.
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
async function pack(bytes) {
  const zipped = await through(new CompressionStream("gzip"), bytes);
  const piece = (/** @type {number} */ at) => zipped.subarray(at * PIECE_BYTES, (at + 1) * PIECE_BYTES);
  const length = Math.ceil(zipped.length / PIECE_BYTES);
  return Array.from({ length }, (_, at) => btoa(Reflect.apply(String.fromCharCode, null, piece(at)))).join("");
}

/** @param {Blob} packed */
async function unpack(packed) {
  try {
    const text = atob(await packed.text());
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at += 1) bytes[at] = text.charCodeAt(at);
    return await through(new DecompressionStream("gzip"), bytes);
  } catch {
    throw Object.assign(new Error(), { name: "Damaged" });
  }
}

/**
 * @param {CompressionStream | DecompressionStream} codec
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
async function through(codec, bytes) {
  return new Uint8Array(await new Response(new Response(bytes).body?.pipeThrough(codec)).arrayBuffer());
}
