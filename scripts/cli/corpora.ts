import { STATUSES } from "@/lib/core/corpus/document";
import { Refusal } from "@/lib/core/errors";
import { counted, figure } from "@/lib/core/text/numbers";
import { type CorpusDetails, citation, type DocumentSummary } from "@/lib/features/corpus/schemas";
import type { Api } from "@/lib/router";
import { print, printDownload, printJson, printTable, say } from "./output";
import { portalRequest } from "./portal-request";
import { withApi } from "./session";

export async function allDocuments(api: Api, id: string): Promise<DocumentSummary[]> {
  const all: DocumentSummary[] = [];
  for (;;) {
    const { documents, total } = await api.corpora.documents({ id, offset: all.length, limit: 5000 });
    all.push(...documents);
    if (all.length >= total) return all;
  }
}

/** Such as "2 held, 1 duplicate"; empty if every document is ready. */
export function notReady({ documents }: Pick<CorpusDetails, "documents">): string {
  const others = STATUSES.filter((status) => status !== "ready" && documents[status] > 0);
  return others.map((status) => `${figure(documents[status])} ${status}`).join(", ");
}

export function exportCorpus(name: string): Promise<void> {
  return withApi(async (api, { remote }) => {
    const corpus = await api.corpora.get({ id: name });
    const { id } = corpus;
    const content = remote
      ? (await portalRequest(`/corpora/${id}/export`, {})).body
      : await api.corpora.export({ id });
    if (notReady(corpus)) say(`Left out: ${notReady(corpus)}. \`milbench corpus list NAME\` says why.`);
    await printDownload(content);
  });
}

export async function listCorpora({ json }: { json?: boolean }): Promise<void> {
  const corpora = await withApi((api) => api.corpora.list());
  if (json) return printJson({ corpora });
  printTable(
    ["Name", "Profile", "Ready", "Tokens", "Not ready"],
    corpora.map((corpus) => [
      ...[corpus.name, corpus.profile, String(corpus.documents.ready)],
      ...[figure(corpus.tokens), notReady(corpus)],
    ]),
  );
}

export async function listDocuments({ json }: { json?: boolean }, name: string): Promise<void> {
  const documents = await withApi((api) => allDocuments(api, name));
  if (json) return printJson({ documents });
  printTable(
    ["File", "Number", "Date", "Tokens", "Status"],
    documents.map(({ file, type, number, date, tokens, status, reason }) => [
      ...[file, type ? `${type} ${number}` : "", date ?? "", figure(tokens)],
      reason ? `${status}: ${reason}` : status,
    ]),
  );
}

export async function searchCorpus(
  name: string,
  query: string,
  { limit, json }: { limit: number; json?: boolean },
) {
  const passages = await withApi((api) => api.corpora.search({ id: name, query, limit }));
  if (json) return printJson({ passages });
  if (passages.length === 0) say("No passage has any of these words.");
  for (const passage of passages) {
    const page = passage.firstPage ? `, page ${passage.firstPage}` : "";
    print(`${citation(passage)}${page}\n  ${passage.excerpt.join("").replaceAll("\n", " ")}\n`);
  }
}

export async function decide(
  name: string,
  files: string[],
  decision: "use" | "exclude" | "undo",
): Promise<void> {
  const { changed } = await withApi(async (api) => {
    const ids = new Map((await allDocuments(api, name)).map(({ file, id }) => [file, id]));
    const documents = files.map((file) => {
      const id = ids.get(file);
      if (id) return id;
      throw new Refusal(
        "not_found",
        `"${name}" has no document ${file}. \`milbench corpus list NAME\` names them.`,
      );
    });
    return api.corpora.decide({ id: name, documents, decision });
  });
  say(`Changed ${counted(changed, "document")}.`);
}

export async function allowSite(site: string): Promise<void> {
  const { documentSites } = await withApi(async (api) =>
    api.settings.saveDocumentSites({ sites: [...(await api.settings.get()).documentSites, site] }),
  );
  say(`Corpora may fetch from ${documentSites.join(", ")}.`);
}
