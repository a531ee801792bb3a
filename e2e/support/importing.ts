import { Readable } from "node:stream";
import { attend } from "./evaluating";

/** A spreadsheet of sums that `solveSum` can answer, each with `marker` in its text. */
export function examCsv(count, { first = 0, marker = "" } = {}) {
  const lines = Array.from({ length: count }, (_, place) => {
    const left = first + place;
    const key = (left * 7) % 4;
    const options = [0, 1, 2, 3].map((option) => left + 10 + option - key);
    return `${marker}What is ${left} plus 10?,${options},${"ABCD"[key]}\n`;
  });
  return `Question,A,B,C,D,Answer\n${lines.join("")}`;
}

export const newName = () => `bank-${crypto.randomUUID().slice(0, 8)}`;

/** Uploads `{name: content}`, and gives them as an import's source. */
export async function uploaded(api, files) {
  const fileIds = [];
  for (const [name, text] of Object.entries(files)) {
    const content = { size: null, bytes: Readable.from([Buffer.from(text)]) };
    fileIds.push((await api.files.upload({ name, content })).id);
  }
  return { kind: "upload", fileIds };
}

export async function runImport(api, request) {
  const { id } = await api.imports.start({ name: newName(), ...request });
  await attend(id);
  return api.imports.result({ id });
}

export const importFiles = async (api, files, request = {}) =>
  runImport(api, { source: await uploaded(api, files), ...request });

export async function previewOf(api, source, request = {}) {
  const { id } = await api.imports.startPreview({ name: newName(), source, ...request });
  await attend(id);
  return api.imports.takePreview({ id });
}

export const exported = async (api, wanted) => new Response(await api.datasets.export(wanted)).text();
