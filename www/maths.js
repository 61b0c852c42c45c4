// Defines <footnote-maths data-tex="…">, which shows its formula as MathML. The converter is
// fetched when the first formula appears. Until then, or if it fails, the TeX is shown.

/** @type {Promise<typeof import("temml").default> | undefined} */
let converter;

function loadConverter() {
  return new Promise((resolve, reject) => {
    const style = Object.assign(document.createElement("link"), {
      rel: "stylesheet",
      href: import.meta.resolve("./vendor/Temml-Local.css"),
    });
    // The package's only minified build is a classic script.
    const script = Object.assign(document.createElement("script"), {
      src: import.meta.resolve("./vendor/temml.min.js"),
      onload: () => resolve(Reflect.get(window, "temml")),
      onerror: () => {
        // The next formula tries again.
        converter = undefined;
        reject(new Error("Temml could not be loaded"));
      },
    });
    document.head.append(style, script);
  });
}

customElements.define(
  "footnote-maths",
  class extends HTMLElement {
    async connectedCallback() {
      if (this.hasChildNodes()) return;
      const tex = this.dataset.tex ?? "";
      this.append(Object.assign(document.createElement("code"), { textContent: tex }));
      const formula = document.createElement("span");
      try {
        const temml = await (converter ??= loadConverter());
        const displayMode = this.classList.contains("display");
        temml.render(tex, formula, { displayMode, throwOnError: true, maxSize: [20, 200] });
      } catch {
        return;
      }
      // \label and \ref would let a formula name an element, or change the page's address.
      for (const element of formula.querySelectorAll("[id], [href]")) {
        element.removeAttribute("id");
        element.removeAttribute("href");
      }
      this.replaceChildren(...formula.childNodes);
    }
  },
);
