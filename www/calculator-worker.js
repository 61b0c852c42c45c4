// Evaluates one program in QuickJS, which is given no function of the host: the program can reach
// nothing outside the engine's memory. The worker is then ended, so nothing here is freed.

const PAGE_BYTES = 1 << 16;
/** The least that the engine starts in. */
const INITIAL_BYTES = 16 << 20;
const MEMORY_MEGABYTES = 64;
/** Small enough that the engine notices an overflow before the browser's own stack is spent. */
const STACK_BYTES = 256 << 10;
const MAX_RESULT_CHARS = 20_000;

/**
 * Runs inside QuickJS, so it may use nothing else in this file.
 * @param {string} code
 */
function evaluate(code) {
  /** @type {(key: string, value: any) => unknown} */
  const plain = (_, value) => {
    if (typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value))) return String(value);
    return value instanceof Map || value instanceof Set ? [...value] : value;
  };
  /** @param {unknown} value */
  const show = (value) => (typeof value === "object" ? JSON.stringify(value, plain) : String(value));
  /** @type {string[]} */
  const lines = [];
  const log = (/** @type {unknown[]} */ ...values) => void lines.push(values.map(show).join(" "));
  Object.assign(globalThis, { console: { log, info: log, warn: log, error: log, table: log } });
  let value;
  try {
    value = (0, eval)(code);
  } catch (error) {
    if (!(error instanceof SyntaxError && error.message.includes("return not in a function"))) throw error;
    value = Function(code)();
  }
  if (value instanceof Promise) throw new TypeError("Nothing can be awaited here.");
  if (value !== undefined) log(value);
  // The text leaves as a C string, which a NUL would end.
  return lines.join("\n\n").replaceAll("\0", "\\0");
}

async function start() {
  /** @type {[{ default: Function }, typeof import("@jitl/quickjs-wasmfile-release-sync/ffi")]} */
  const [{ default: instantiate }, { QuickJSFFI }] = await Promise.all([
    import(import.meta.resolve("./vendor/quickjs.js")),
    import(import.meta.resolve("./vendor/quickjs-ffi.js")),
  ]);
  // The engine's own count misses most allocations, so the limit is the size of its memory.
  const maximum = (MEMORY_MEGABYTES << 20) / PAGE_BYTES;
  const wasmMemory = new WebAssembly.Memory({ initial: INITIAL_BYTES / PAGE_BYTES, maximum });
  const locateFile = () => import.meta.resolve("./vendor/quickjs.wasm");
  const engine = await instantiate({ wasmMemory, locateFile, printErr() {} });
  return { engine, quickjs: new QuickJSFFI(engine) };
}

/**
 * @param {Awaited<ReturnType<typeof start>>} loaded
 * @param {string} code
 */
function run({ engine, quickjs }, code) {
  const runtime = quickjs.QTS_NewRuntime();
  quickjs.QTS_RuntimeSetMaxStackSize(runtime, STACK_BYTES);
  // With 0 for flags, a context has the standard objects, and a program is a script.
  const none = /** @type {never} */ (0);
  const context = quickjs.QTS_NewContext(runtime, none);
  const program = `(${evaluate})(${JSON.stringify(code)})`;
  const length = engine.lengthBytesUTF8(program);
  const address = engine._malloc(length + 1);
  engine.stringToUTF8(program, address, length + 1);
  const result = quickjs.QTS_Eval(context, address, length, "calculation", none, none);
  const thrown = quickjs.QTS_ResolveException(context, result);
  /** @type {string} */
  const text = engine.UTF8ToString(quickjs.QTS_GetString(context, thrown || result));
  // With no memory left for an error, the engine throws null.
  if (thrown && /^(null|InternalError: out of memory|)$/.test(text)) return { error: `It ran out of its ${MEMORY_MEGABYTES} MB of memory.` };
  if (thrown) return { error: text.slice(0, MAX_RESULT_CHARS) };
  if (text.length > MAX_RESULT_CHARS) return { error: `Its result is over ${MAX_RESULT_CHARS} characters long.` };
  return text.trim() ? { text } : { error: "It gave no result. Log one, or end with an expression." };
}

start().then(
  (loaded) => {
    onmessage = ({ data: code }) => {
      try {
        postMessage(run(loaded, code));
      } catch (error) {
        postMessage({ error: `The engine gave up: ${error}` });
      }
    };
    postMessage("ready");
  },
  () => postMessage("failed"),
);
