import path from "node:path";
import { connection } from "@/db/client";
import { folderBytes } from "@/lib/platform/disk";
import { environment } from "@/lib/platform/environment";

/** Only names for what the database lists: a table that matches none is counted all the same. */
const KINDS: [RegExp, string][] = [
  [/^(answers|runs?(_|$))/, "Answers"],
  [/^(questions|prompt_|tasks?(_|$)|build_|exam_)/, "Tasks and their prompts"],
  [/^(dataset|review_|training_set)/, "Datasets and training sets"],
  [/^(curation|embedding_|topic_)/, "Embeddings and topics"],
  [/^(training_|cluster|serving)/, "Training jobs and their logs"],
  [/^file/, "Files and uploads"],
  [/^corp/, "Corpus text"],
  [/^synth/, "Synthetic Q&A"],
  [/^(chat_|conversations|votes|preference_)/, "Chats"],
  [/^audit_/, "Audit log"],
  [/^job/, "Jobs"],
];
const REST = "PostgreSQL itself, and the rest";
const WORTH_NAMING = 10e6;

/** With its indexes, and the room that deleted rows have left in it. */
export function tableSizes() {
  return connection().pool<{ schema: string; name: string; bytes: number }[]>`
    select nspname::text as schema, relname::text as name,
      coalesce(pg_total_relation_size(pg_class.oid), 0)::float8 as bytes
    from pg_class join pg_namespace on pg_namespace.oid = relnamespace
    where relkind = 'r' order by bytes`;
}

export async function readTotals(): Promise<{ kind: string; bytes: number }[]> {
  const totals = new Map(KINDS.map(([, kind]) => [kind, 0]));
  for (const { schema, name, bytes } of await tableSizes()) {
    const known = schema === "public" && KINDS.find(([pattern]) => pattern.test(name))?.[1];
    const kind = known || (schema === "public" && bytes >= WORTH_NAMING ? `Table ${name}` : REST);
    totals.set(kind, (totals.get(kind) ?? 0) + bytes);
  }
  totals.set("Downloaded models", await folderBytes(path.join(environment().MILBENCH_HOME, "models")));
  return [...totals].map(([kind, bytes]) => ({ kind, bytes })).sort((a, b) => b.bytes - a.bytes);
}
