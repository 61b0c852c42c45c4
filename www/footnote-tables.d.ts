/** Loads the `tables` crate. The build generates footnote-tables.js. */
export default function start(): Promise<unknown>;

/** See tables/src/worker.rs. */
export function importTables(
  fileName: string,
  bytes: Uint8Array,
  run: (sql: string) => unknown,
): { name: string; notes: unknown[] }[];
