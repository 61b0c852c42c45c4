// Makes small PDFs, sound or damaged.

import { deflateSync } from "node:zlib";

const GREY_SQUARE = "q 400 0 0 400 100 200 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q";

/** Draws lines downwards from the top of a page. A line is its text, or `[text, size]`. */
function drawing(lines) {
  const drawn = lines.map((line, at) => {
    const [text, size] = Array.isArray(line) ? line : [line, 11];
    return `BT /F1 ${size} Tf 72 ${680 - 14 * at} Td (${text.replace(/[()\\]/g, "\\$&")}) Tj ET`;
  });
  return drawn.join("\n");
}

const stream = (data, filter = "") => `<< /Length ${data.length} ${filter} >>\nstream\n${data}\nendstream`;

function contents({ lines = [], fault, scan }) {
  if (scan) return stream(GREY_SQUARE);
  if (fault === "stream") return stream("not compressed at all", "/Filter /FlateDecode");
  if (fault === "halfway") return stream(`${drawing(lines)}\n) ${drawing(["Never reached."])}`);
  return stream(deflateSync(drawing(lines)).toString("latin1"), "/Filter /FlateDecode");
}

/**
 * A file for `setInputFiles`. A page is a list of lines, `{scan: true}`, or `{lines, fault}`: the
 * fault is in its compressed "stream", "halfway" through its drawing, or in its "object".
 */
export function pdf(name, pages) {
  const kids = pages.map((_, at) => `${4 + 2 * at} 0 R`).join(" ");
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${pages.length} /Kids [${kids}] /MediaBox [0 0 612 792] >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ...pages.flatMap((page, at) => [
      page.fault === "object"
        ? "null"
        : `<< /Type /Page /Parent 2 0 R /Resources << /Font << /F1 3 0 R >> >> /Contents ${5 + 2 * at} 0 R >>`,
      contents(Array.isArray(page) ? { lines: page } : page),
    ]),
  ];
  let body = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [at, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, "0")} 00000 n \n`;
    body += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${body.length}\n%%EOF\n`;
  return { name, mimeType: "application/pdf", buffer: Buffer.from(body + table + trailer, "latin1") };
}
