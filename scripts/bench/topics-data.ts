import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import Papa from "papaparse";
import { fetchEmbeddingModel, inThread } from "@/lib/adapters/embeddings";
import type { Rows } from "@/lib/core/curation/vectors";
import { sha256 } from "@/lib/core/text/sha256";

export const WIDTH = 384;

export interface Labelled {
  text: string;
  label: string;
}

const filesIn = (folder: string, name: RegExp) =>
  fs
    .readdirSync(folder)
    .filter((file) => name.test(file))
    .sort();

export function readBills(data: string): Labelled[] {
  const lines = gunzipSync(fs.readFileSync(path.join(data, "topics", "us-bills.jsonl.gz"))).toString();
  const bills = lines
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return bills.map(({ summary, topic }) => ({ text: summary, label: topic }));
}

export function readSib(data: string): Labelled[] {
  const folder = path.join(data, "topics");
  return filesIn(folder, /^sib200/).flatMap((file) => {
    const content = fs.readFileSync(path.join(folder, file), "utf8");
    const rows = Papa.parse<string[]>(content, { delimiter: "\t", skipEmptyLines: true }).data.slice(1);
    return rows.map(([, label = "", text = ""]) => ({ text, label }));
  });
}

/** The test questions without their options, labelled by subject. */
export function readMmlu(data: string): Labelled[] {
  const folder = path.join(data, "mmlu", "test");
  return filesIn(folder, /\.csv$/).flatMap((label) => {
    const content = fs.readFileSync(path.join(folder, label), "utf8");
    const rows = Papa.parse<string[]>(content, { delimiter: ",", skipEmptyLines: true }).data;
    return rows.map(([text = ""]) => ({ text, label }));
  });
}

export function readVectors(file: string): Rows {
  return { width: WIDTH, values: new Float32Array(new Uint8Array(fs.readFileSync(file)).buffer) };
}

/** The built-in model's embeddings, kept in the temporary folder for later runs. */
export async function embeddingsOf(records: Labelled[]): Promise<Rows> {
  const texts = records.map(({ text }) => text);
  const digest = sha256(JSON.stringify(texts)).slice(0, 16);
  const file = path.join(os.tmpdir(), `milbench-embeddings-${digest}.f32`);
  if (!fs.existsSync(file)) {
    const { values } = await inThread("embed", { folder: await fetchEmbeddingModel(), texts });
    fs.writeFileSync(`${file}.part`, values);
    fs.renameSync(`${file}.part`, file);
  }
  return readVectors(file);
}
