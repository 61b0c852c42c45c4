// Draws a PDF's pages, and hands their positioned text to Rust: see web-app/src/library/pdf.rs.
// pdf.js is fetched when the first PDF is opened. Each file has a worker of its own.

/** How long the worker may take to open a file or to read one page. */
const PATIENCE_MS = 60_000;
/** The longer side of a drawn page: enough to be read when enlarged. */
const DRAWN_PIXELS = 2000;
/** The warnings that mean that text was skipped. */
const SKIPPED = /Invalid stream|(getTextContent|getContentStream) - ignoring (?!ExtGState)|loadFont - \w+ failed/;
/** The warning that gives the true page count where the list of pages breaks off. */
const DECLARED_PAGES = /invalid \/Pages tree \/Count: (\d+)/;
/** Some fonts map Chinese characters to the radicals that look the same. */
const RADICALS = /[\u2e80-\u2fdf]/g;

/** @param {string} path */
const address = (path) => new URL(path, import.meta.url).href;
/** @param {string} name */
const failure = (name) => Object.assign(new Error(name), { name });

/**
 * Keeps a copy of `drawn` in `canvas`, at no more than twice its size on the screen.
 * A browser that shrinks a canvas further skips pixels, which breaks the letters up.
 * @param {HTMLCanvasElement} drawn
 * @param {HTMLCanvasElement} canvas
 */
function show(drawn, canvas) {
  const copy = () => {
    const width = Math.min(drawn.width, Math.round(2 * canvas.clientWidth * devicePixelRatio) || drawn.width);
    Object.assign(canvas, { width, height: Math.round((width * drawn.height) / drawn.width) });
    const context = canvas.getContext("2d");
    if (!context) return;
    context.imageSmoothingQuality = "high";
    context.drawImage(drawn, 0, 0, canvas.width, canvas.height);
  };
  // So that a new copy leaves the layout as it is.
  canvas.style.aspectRatio = `${drawn.width} / ${drawn.height}`;
  copy();
  const observer = new ResizeObserver(() => (canvas.isConnected ? copy() : observer.disconnect()));
  observer.observe(canvas);
}

export class PdfFile {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {import("pdfjs-dist").PDFDocumentProxy | undefined} */
  #document;
  /** @type {typeof import("pdfjs-dist") | undefined} */
  #pdfjs;
  /** Those of the call under way. @type {string[]} */
  #warnings = [];

  /**
   * Opens a file in a fresh worker, and describes it in JSON. Rejects with pdf.js's error, "NoParser" or "Stalled".
   * @param {Blob} file
   * @param {string} password
   */
  async open(file, password) {
    this.close();
    const loading = import(address("vendor/pdf.min.js")).catch(() => Promise.reject(failure("NoParser")));
    const pdfjs = (this.#pdfjs = /** @type {typeof import("pdfjs-dist")} */ (await loading));
    const data = await file.arrayBuffer();
    const worker = (this.#worker = new Worker(address("pdf-worker.js"), { type: "module" }));
    worker.addEventListener("message", ({ data }) => data.warning && this.#warnings.push(data.warning));
    await new Promise((resolve, reject) => {
      worker.addEventListener("message", resolve, { once: true });
      worker.onerror = () => reject(failure("NoParser"));
    });
    return this.#patiently(async () => {
      const document = (this.#document = await pdfjs.getDocument({
        data,
        password,
        worker: pdfjs.PDFWorker.create({ port: worker }),
        cMapUrl: address("vendor/cmaps/"),
        wasmUrl: address("vendor/"),
        disableWorkerRendering: true,
      }).promise);
      const { info } = await document.getMetadata().catch(() => ({ info: {} }));
      const entry = (/** @type {string} */ name) => String(Reflect.get(info, name) ?? "").toWellFormed();
      return JSON.stringify({
        pages: document.numPages,
        declaredPages: Number(DECLARED_PAGES.exec(this.#warnings.join())?.[1] ?? 0),
        info: JSON.stringify({ title: entry("Title"), author: entry("Author"), subject: entry("Subject") }),
      });
    });
  }

  /**
   * A page's runs of text, as JSON. Pages count from 1.
   * @param {number} number
   */
  page(number) {
    return this.#patiently(async () => {
      if (!this.#document || !this.#pdfjs) throw failure("Closed");
      const { Util } = this.#pdfjs;
      const page = await this.#document.getPage(number);
      const { width, height, transform } = page.getViewport({ scale: 1 });
      const { items } = await page.getTextContent();
      page.cleanup();
      const runs = items.flatMap((item) => ("str" in item && item.str ? [item] : []));
      return JSON.stringify({
        width,
        height,
        damaged: this.#warnings.some((warning) => SKIPPED.test(warning)),
        runs: runs.map((run) => ({
          text: run.str.toWellFormed().replace(RADICALS, (radical) => radical.normalize("NFKC")),
          matrix: Util.transform(transform, run.transform),
          width: run.width,
          font: Number(/\d+$/.exec(run.fontName)?.[0] ?? 0),
        })),
      });
    });
  }

  /**
   * @param {number} number
   * @param {HTMLCanvasElement} canvas
   */
  draw(number, canvas) {
    return this.#patiently(async () => {
      if (!this.#document) throw failure("Closed");
      const page = await this.#document.getPage(number);
      const { width, height } = page.getViewport({ scale: 1 });
      const viewport = page.getViewport({ scale: DRAWN_PIXELS / Math.max(width, height) });
      const drawn = Object.assign(document.createElement("canvas"), { width: viewport.width, height: viewport.height });
      await page.render({ canvas: drawn, viewport }).promise;
      show(drawn, canvas);
    });
  }

  close() {
    // Frees the fonts that drawing put in the page.
    this.#document?.loadingTask.destroy().catch(() => {});
    this.#worker?.terminate();
    this.#worker = this.#document = undefined;
  }

  /**
   * @template T
   * @param {() => Promise<T>} call
   * @returns {Promise<T>}
   */
  #patiently(call) {
    this.#warnings = [];
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(failure("Stalled")), PATIENCE_MS);
      call()
        .then(resolve, reject)
        .finally(() => clearTimeout(timer));
    });
  }
}
