import { deflateSync } from "node:zlib";

/** Text at a distance in points from the page's left and top. `spacing` is added after each letter. */
export const at = (x, y, text, style = {}) => ({ x, y, text, size: 10, ...style });

/** Lines one under another. */
export const column = (x, y, lines) => lines.map((text, row) => at(x, y + 12 * row, text));

const WIN_ANSI = { "–": "\x96", "—": "\x97", "•": "\x95" };

function drawing({ x, y, text, size, bold, spacing = 0 }) {
  const escaped = text.replace(/[\\()]/g, "\\$&").replace(/[–—•]/g, (sign) => WIN_ANSI[sign]);
  return `BT /${bold ? "B" : "R"} ${size} Tf ${spacing} Tc ${x} ${792 - y} Td (${escaped}) Tj ET`;
}

/** A letter-size PDF. A page is a list of texts in the order of drawing, or a scan: `{width, height, grey}`. */
export function pdfOf(pages, { encrypted = false } = {}) {
  const font = (name) => `<< /Type /Font /Subtype /Type1 /BaseFont /${name} /Encoding /WinAnsiEncoding >>`;
  const stream = (data, entries = "") =>
    `<< /Length ${data.length} ${entries} >>\nstream\n${data}\nendstream`;
  const objects = ["<< /Type /Catalog /Pages 2 0 R >>", "", font("Times-Roman"), font("Helvetica-Bold")];
  const add = (object) => `${objects.push(object)} 0 R`;
  const kids = pages.map((page) => {
    const image = `/Subtype /Image /Width ${page.width} /Height ${page.height} /ColorSpace /DeviceGray /BitsPerComponent 8 /Filter /FlateDecode`;
    const scan = page.grey
      ? `/XObject << /S ${add(stream(deflateSync(page.grey).toString("latin1"), image))} >>`
      : "";
    const content = add(stream(scan ? "612 0 0 792 0 0 cm /S Do" : page.map(drawing).join("\n")));
    const resources = `/Resources << /Font << /R 3 0 R /B 4 0 R >> ${scan} >>`;
    return add(`<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] ${resources} /Contents ${content} >>`);
  });
  objects[1] = `<< /Type /Pages /Count ${kids.length} /Kids [${kids.join(" ")}] >>`;
  const key = `<${"ab".repeat(32)}>`;
  const lock = encrypted
    ? `/ID [${key} ${key}] /Encrypt ${add(`<< /Filter /Standard /V 1 /R 2 /O ${key} /U ${key} /P -4 >>`)}`
    : "";
  let file = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R ${lock} >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + trailer, "latin1");
}

/** A regulation with a cover, contents, one chapter on three pages, references and running lines. */
export function regulation({
  number = "999–1",
  date = "4 May 2021",
  topic = "bridge",
  cover = [],
  banner = "UNCLASSIFIED",
} = {}) {
  const heading = (y, text, size = 10) => at(72, y, text, { bold: true, size });
  const inner = [
    [
      heading(90, "Contents", 12),
      ...column(72, 110, ["Chapter 1 Duties ............ 2", "Appendix A References ............ 5"]),
    ],
    [
      heading(90, "Chapter 1", 12),
      heading(104, "Duties", 12),
      heading(130, "1–1. Inspections"),
      ...column(72, 142, [
        `The commander inspects each ${topic} twice a year, and records all of its main-`,
        "tenance in the log that every U.S. Army unit is required to keep under AR 381–",
        "20. A long-range plan follows from the log, and the staff then reviews this long-",
        "range plan.",
      ]),
      at(72, 690, `The engineer closes a ${topic} that has failed its inspection until such time as the`),
    ],
    [
      at(72, 90, "repairs are complete."),
      heading(120, "1–2. Reports"),
      at(72, 132, `Each ${topic} report is due in 30 days.`),
    ],
    [],
    [
      heading(90, "Appendix A", 12),
      heading(104, "References", 12),
      at(72, 130, "AR 25–30, Publishing Program"),
    ],
  ];
  const running = (page) => [
    at(270, 30, banner, { bold: true }),
    at(220, 755, `AR ${number} • ${date}`),
    at(530, 755, `${page}`),
  ];
  return pdfOf([
    [
      heading(100, `Army Regulation ${number}`, 14),
      heading(200, `Care of the ${topic}`, 28),
      heading(600, "Headquarters"),
      heading(612, date),
      ...column(72, 660, cover),
    ],
    ...inner.map((page, index) => [...page, ...running(index + 1)]),
  ]);
}
