// IndexedDB, Web Locks and messages between tabs, as promises. What is stored, and who may write
// it, is decided in Rust: see web-app/src/storage.

const NAME = "footnote";
const TABLE = "entries";
/** Some browsers never answer, and no run may wait for ever. */
const OPEN_TIMEOUT_MS = 15_000;

const channel = new BroadcastChannel(NAME);
/** @type {Promise<IDBDatabase> | undefined} */
let connection;

/** @returns {Promise<IDBDatabase>} */
function connect() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(NAME, 1);
    setTimeout(() => reject(new Error("IndexedDB did not answer")), OPEN_TIMEOUT_MS);
    request.onupgradeneeded = () => request.result.createObjectStore(TABLE);
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      const database = request.result;
      database.onversionchange = database.onclose = () => {
        database.close();
        connection = undefined;
      };
      resolve(database);
    };
  });
}

/**
 * Makes requests in one transaction, and resolves once it has committed.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(table: IDBObjectStore) => T} work
 * @returns {Promise<T>}
 */
async function transact(mode, work) {
  const database = await (connection ??= connect()).catch((error) => {
    connection = undefined;
    throw error;
  });
  return new Promise((resolve, reject) => {
    const transaction = database.transaction(TABLE, mode);
    transaction.onabort = () => reject(transaction.error);
    try {
      const requests = work(transaction.objectStore(TABLE));
      transaction.oncomplete = () => resolve(requests);
    } catch (error) {
      reject(error);
      transaction.abort();
    }
  });
}

/** @param {string} prefix */
const range = (prefix, from = prefix) => IDBKeyRange.bound(from, `${prefix}\uffff`);

/**
 * @param {string} prefix
 * @param {string} from
 * @returns {Promise<string[]>} each key, followed by its value
 */
export async function read(prefix, from) {
  const [keys, values] = await transact("readonly", (table) => [
    table.getAllKeys(range(prefix, from)),
    table.getAll(range(prefix, from)),
  ]);
  const texts = values.result.map((value) => (typeof value === "string" ? value : ""));
  return keys.result.flatMap((key, index) => [String(key), texts[index]]);
}

/**
 * Writes, then tells the other tabs which keys changed.
 * @param {string[]} cleared prefixes
 * @param {string[]} keys
 * @param {string[]} values
 */
export async function write(cleared, keys, values) {
  await transact("readwrite", (table) => {
    for (const prefix of cleared) table.delete(range(prefix));
    keys.forEach((key, index) => table.put(values[index], key));
  });
  tell([...cleared, ...keys]);
}

/**
 * @param {string} key
 * @param {Blob} file
 */
export async function putFile(key, file) {
  // A slice has no name or path, so the store cannot keep a mere reference to the person's disk.
  await transact("readwrite", (table) => table.put(file.slice(), key));
}

/** @param {string} key */
export async function getFile(key) {
  return (await transact("readonly", (table) => table.get(key))).result;
}

/** Removes all that Footnote keeps on this device. */
export async function erase() {
  sweep(() => localStorage);
  await new Promise((resolve, reject) => {
    try {
      const request = indexedDB.deleteDatabase(NAME);
      request.onsuccess = resolve;
      request.onerror = () => reject(request.error);
    } catch {
      // Where storage is forbidden there is nothing to remove.
      resolve(undefined);
    }
  });
}

/** Drops this tab's keys, and all that is in its memory. */
export function restart() {
  sweep(() => sessionStorage);
  history.replaceState(null, "", location.pathname);
  location.reload();
}

/** @param {() => Storage} open throws where storage is forbidden */
function sweep(open) {
  try {
    const own = Object.keys(open()).filter((key) => key.startsWith(`${NAME}.`));
    for (const key of own) open().removeItem(key);
  } catch {
    return;
  }
}

/**
 * Takes a lock. Where the browser has no locks, every request is granted.
 * @param {string} name
 * @param {boolean} ifAvailable whether to give up at once if another tab has it
 * @returns {Promise<(() => void) | undefined>} what releases it
 */
export function lock(name, ifAvailable) {
  return new Promise((resolve) => {
    /** @param {Lock | null} granted */
    const hold = (granted) =>
      granted ? new Promise((release) => resolve(() => release(undefined))) : resolve(undefined);
    const request = async () => navigator.locks.request(`${NAME}/${name}`, { ifAvailable }, hold);
    request().catch(() => resolve(() => {}));
  });
}

/** @param {string[]} words */
export function tell(words) {
  channel.postMessage(words);
}

/** @param {(words: string[]) => void} hear */
export function listen(hear) {
  channel.onmessage = ({ data }) => Array.isArray(data) && hear(data.map(String));
}

/**
 * @param {boolean} persist whether to ask first that the storage never be evicted
 * @returns {Promise<number[]>} bytes used, bytes allowed, and 1 if it is persistent
 */
export async function usage(persist) {
  if (persist) await navigator.storage.persist();
  const { usage = 0, quota = 0 } = await navigator.storage.estimate();
  return [usage, quota, Number(await navigator.storage.persisted())];
}
