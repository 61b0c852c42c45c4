/** Loads the documents module. The build generates documents.js. */
export default function start(): Promise<unknown>;

/** See documents/src/worker.rs. */
export class Desk {
  [method: string]: (...values: unknown[]) => unknown;
}
