import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { inspect, listFolder, readWholeText } from "@/lib/adapters/dataset-files/parts";
import type { ProfileName } from "@/lib/core/corpus/document";
import { type OfferedFile, sendFiles } from "@/lib/core/corpus/send-files";
import { Refusal } from "@/lib/core/errors";
import { counted } from "@/lib/core/text/numbers";
import { type DocumentSummary, pageRanges } from "@/lib/features/corpus/schemas";
import type { Api } from "@/lib/router";
import { allDocuments, notReady } from "./corpora";
import { plain, print, printJson, say } from "./output";
import { portalRequest } from "./portal-request";
import { finishJob } from "./see-through";
import { withApi } from "./session";

interface AddFlags {
  name: string;
  urls?: string;
  profile?: ProfileName;
  ocr?: boolean;
  json?: boolean;
}

type LocalFile = OfferedFile & { origin: string };

const isUrl = (given: string) => /^https?:\/\//i.test(given);
const bytesAt = (file: string, start = 0) => fs.createReadStream(file, { start, highWaterMark: 2 ** 20 });

/** A file goes by its name, or by its path inside the folder that was named. */
async function localFiles(given: string): Promise<LocalFile[]> {
  const root = path.resolve(given);
  const places = inspect(root, given, undefined).isFile()
    ? [[path.basename(root), root] as const]
    : listFolder(root, undefined).map((place) => [place, path.join(root, place)] as const);
  const files: LocalFile[] = [];
  for (const [place, origin] of places) {
    const hash = createHash("sha256");
    try {
      for await (const bytes of bytesAt(origin)) hash.update(bytes);
      const size = fs.statSync(origin).size;
      files.push({ path: plain(place).replaceAll("\n", " "), origin, size, stamp: hash.digest("hex") });
    } catch (error) {
      say(`Skipped: ${origin} cannot be opened (${(error as NodeJS.ErrnoException).code}).`);
    }
  }
  return files;
}

async function listedUrls(list: string): Promise<string[]> {
  const lines = (await readWholeText({ path: path.resolve(list), name: list })).split(/[\r\n]+/);
  return lines.map((line) => line.trim()).filter((line) => line && !line.startsWith("#"));
}

async function corpusId(api: Api, { name, profile, ocr }: AddFlags, mayCreate: boolean): Promise<string> {
  const known = (await api.corpora.list()).find((corpus) => corpus.name === name.trim());
  if (!known && !mayCreate)
    throw new Refusal("invalid", "There is nothing to add. Name a file, folder, zip or URL.");
  return (known ?? (await api.corpora.create({ name, profile, ocr }))).id;
}

function explain({ file, status, reason, emptyPages }: DocumentSummary): void {
  if (status === "failed") say(`Failed: ${reason}`);
  else if (status === "held") say(`Held back for review: ${file}. ${reason}.`);
  else if (status !== "ready") say(`Left out: ${file}. ${reason ?? "It is excluded"}.`);
  else if (emptyPages.length > 0)
    say(`No text on ${emptyPages.length > 1 ? "pages" : "page"} ${pageRanges(emptyPages)} of ${file}.`);
}

export async function addToCorpus(given: string[], flags: AddFlags): Promise<void> {
  const urls = [...given.filter(isUrl), ...(flags.urls ? await listedUrls(flags.urls) : [])];
  const files: LocalFile[] = [];
  for (const each of given) if (!isUrl(each)) files.push(...(await localFiles(each)));
  const result = await withApi(async (api, session) => {
    const id = await corpusId(api, flags, files.length + urls.length > 0);
    const sent = await sendFiles(files, {
      offer: (files) => api.corpora.offer({ id, files }),
      async send({ origin }, { source, offset }) {
        if (!session.remote)
          return api.corpora.upload({
            id,
            source,
            offset,
            content: { size: null, bytes: bytesAt(origin, offset) },
          });
        const rest = (await fs.openAsBlob(origin)).slice(offset);
        return (await portalRequest(`/corpora/${id}/files`, { source, offset }, rest)).json();
      },
    });
    const reading = await api.corpora.read({ id, urls, profile: flags.profile, ocr: flags.ocr });
    await finishJob(api, session, reading.jobId);
    const named = new Set([...sent.paths, ...reading.urls]);
    const added = (await allDocuments(api, id)).filter(
      ({ file }) => named.has(file) || named.has(file.replace(/(?<=\.zip)\/.*/i, "")),
    );
    return { corpus: await api.corpora.get({ id }), unchanged: files.length - sent.changed, added };
  });
  const { corpus, unchanged, added } = result;
  for (const document of added) explain(document);
  if (unchanged > 0) say(`Unchanged, and not read again: ${counted(unchanged, "file")}.`);
  const holds = `${counted(corpus.documents.ready, "document")} ready, about ${counted(corpus.tokens, "token")}`;
  if (flags.json) printJson(result);
  else print(`"${corpus.name}" has ${[holds, notReady(corpus)].filter(Boolean).join("; ")}.`);
  if (added.length > 0 && added.every(({ status }) => status === "failed"))
    throw new Refusal("invalid", "None of these files could be read.");
}
