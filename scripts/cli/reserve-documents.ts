import { Refusal } from "@/lib/core/errors";
import { counted } from "@/lib/core/text/numbers";
import { print, printJson, say } from "./output";
import { withApi } from "./session";

export function reserveDocuments(
  id: string,
  files: string[],
  flags: { percent?: number; undo?: boolean; json?: boolean },
): Promise<void> {
  if (flags.undo && files.length === 0) throw new Refusal("invalid", "--undo needs the documents' files.");
  return withApi(async (api) => {
    const list = () => api.corpora.reserved({ id, limit: 100_000 });
    const before = await list();
    const documents = files.map((file) => {
      const found = before.documents.filter((one) => one.file === file || one.file.endsWith(`/${file}`));
      if (found[0] && !found[1]) return found[0].id;
      const problem = found[1] ? "several documents" : "no ready document";
      throw new Refusal("invalid", `${before.corpus.name} has ${problem} with the file name "${file}".`);
    });
    if (flags.undo) await api.corpora.unreserve({ id, documents });
    else await api.corpora.reserve(files.length > 0 ? { id, documents } : { id, percent: flags.percent });
    const after = await list();
    const reserved = after.documents.filter((document) => document.reserved);
    if (flags.json) return printJson(reserved);
    for (const { file } of reserved) print(file);
    say(`${reserved.length} of ${counted(after.corpus.ready, "document")} reserved for evaluation.`);
  });
}
