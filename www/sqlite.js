// SQLite's C interface, for tables-worker.js. Every database is a copy in memory.

/** @typedef {import("@sqlite.org/sqlite-wasm").Database} Database */

/**
 * @typedef {object} Query
 * @property {string} setup Footnote's own statements, which run before the database is locked
 * @property {string} sql a model's or a person's
 * @property {number} maxRows
 * @property {number} maxChars where a cell is cut
 */

/** The pragmas that only describe. */
const PRAGMAS = /^(table_(x?info|list)|index_(list|x?info)|foreign_key_list)$/i;
const COMMENTS_AND_SPACE = /[\s;]|--[^\n]*|\/\*[^]*?(\*\/|$)/g;
/** As many as SQLite's shell prints, which hides the noise of binary fractions. */
const DIGITS = 15;

/** @type {import("@sqlite.org/sqlite-wasm").Sqlite3Static} */
let sqlite;

/**
 * Opens files as the schemas `main`, `file1`, `file2`…, read-only. With none, `main` is empty and can be written.
 * @param {Uint8Array[]} files
 */
export async function open(files) {
  const { capi, oo1, wasm } = (sqlite = await load());
  const database = new oo1.DB();
  database.exec("PRAGMA trusted_schema = OFF; PRAGMA temp_store = MEMORY");
  files.forEach((bytes, place) => {
    if (place > 0) database.exec(`ATTACH ':memory:' AS ${schema(place)}`);
    // These bytes ask for a write-ahead log, which a database in memory cannot have.
    bytes.fill(1, 18, 20);
    const [data, size, flags] = [wasm.allocFromTypedArray(bytes), bytes.length, capi.SQLITE_DESERIALIZE_READONLY];
    database.checkRc(capi.sqlite3_deserialize(database, schema(place), data, size, size, flags));
  });
  return database;
}

/**
 * The tables and views of a sound database. It throws for a damaged one.
 * @param {Database} database
 */
export function describe(database) {
  const verdict = database.selectValue("PRAGMA quick_check(1)");
  if (verdict !== "ok") throw new Error(String(verdict));
  const tables = database.selectArrays(
    `SELECT name, sql, list.type FROM sqlite_schema JOIN pragma_table_list AS list USING (name)
     WHERE list.type != 'shadow' AND sqlite_schema.type IN ('table', 'view') AND name NOT LIKE 'sqlite!_%' ESCAPE '!'
     ORDER BY sqlite_schema.rowid`,
  );
  return tables.map(([name, definition, type]) => ({
    name: String(name),
    definition: String(definition),
    // Counting a view runs its query, which may never end.
    rows: type === "table" ? database.selectValue(`SELECT count(*) FROM "${String(name).replaceAll('"', '""')}"`) : null,
  }));
}

/** @param {Database} database */
export const save = (database) => sqlite.capi.sqlite3_js_db_export(database);

/**
 * The first rows of one statement, and the tables that it read, each after its schema.
 * @param {Database} database
 * @param {Query} query
 */
export function query(database, { setup, sql, maxRows, maxChars }) {
  const { capi } = sqlite;
  database.exec(`${setup}; PRAGMA query_only = ON`);
  const reads = allowOnlyReading(database);
  const statement = database.prepare(sql);
  // VACUUM writes, yet compiles without asking the authorizer.
  if (!capi.sqlite3_stmt_readonly(statement)) throw new Error("not authorized");
  // SQLite compiles the first statement, and would ignore the rest without a word.
  const rest = sql.slice(capi.sqlite3_sql(statement).length);
  if (rest.replace(COMMENTS_AND_SPACE, "")) throw new Error("only one statement can run at a time");

  const cell = (/** @type {number} */ column) => {
    switch (capi.sqlite3_column_type(statement, column)) {
      case capi.SQLITE_NULL:
        return null;
      case capi.SQLITE_FLOAT:
        return String(Number(capi.sqlite3_column_double(statement, column).toPrecision(DIGITS)));
      case capi.SQLITE_BLOB:
        return `(${capi.sqlite3_column_bytes(statement, column)} bytes)`;
      default:
        return capi.sqlite3_column_text(statement, column).slice(0, maxChars).toWellFormed();
    }
  };
  const columns = statement.columnCount > 0 ? statement.getColumnNames() : [];
  const values = [];
  while (values.length < maxRows && statement.step()) values.push(columns.map((_, column) => cell(column)));
  return { columns, values, reads };
}

/**
 * Has the engine refuse to compile all but reading. The list that it returns grows with each table read.
 * @param {Database} database
 */
function allowOnlyReading(database) {
  const { capi } = sqlite;
  /** @type {number[]} */
  const allowed = [capi.SQLITE_SELECT, capi.SQLITE_READ, capi.SQLITE_FUNCTION, capi.SQLITE_RECURSIVE];
  /** @type {[string, string][]} */
  const reads = [];
  /** @type {Parameters<typeof capi.sqlite3_set_authorizer>[1]} */
  const authorize = (_, action, name, _column, schema) => {
    if (action === capi.SQLITE_READ) reads.push([schema || "", name || ""]);
    const describes = action === capi.SQLITE_PRAGMA && PRAGMAS.test(name || "");
    return allowed.includes(action) || describes ? capi.SQLITE_OK : capi.SQLITE_DENY;
  };
  database.checkRc(capi.sqlite3_set_authorizer(database, authorize, 0));
  return reads;
}

/** @param {number} place */
const schema = (place) => (place === 0 ? "main" : `file${place}`);

async function load() {
  const vfs = { kvvfs: true, opfs: true, "opfs-vfs": true, "opfs-sahpool": true, "opfs-wl": true };
  // Its errors are thrown as well as logged, and are reported from there.
  Object.assign(globalThis, { sqlite3ApiConfig: { disable: { vfs }, warn() {} } });
  try {
    const { t: start } = await import(import.meta.resolve("./vendor/sqlite3.js"));
    return await start();
  } catch {
    throw Object.assign(new Error(), { name: "NoEngine" });
  }
}
