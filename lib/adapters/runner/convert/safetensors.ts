import { open, stat } from "node:fs/promises";
import path from "node:path";
import { z } from "zod";
import { Refusal } from "@/lib/core/errors";
import { damaged, parseJson, readJsonFile } from "./model-folder";

export interface StoredTensor {
  dtype: string;
  shape: number[];
  file: string;
  start: number;
  bytes: number;
}

/** The format's own limit. */
const MAX_HEADER_BYTES = 100_000_000;

const count = z.int().nonnegative();
const entry = z.object({ dtype: z.string(), shape: z.array(count), data_offsets: z.tuple([count, count]) });
const header = z.object({ __metadata__: z.unknown().optional() }).catchall(entry);
const shardName = z.string().regex(/^[^/\\]+\.safetensors$/);
const shardIndex = z.object({ weight_map: z.record(z.string(), shardName) }).optional();

/** The weight files among `present`. As in transformers, a single file wins over an index left from an earlier save. */
export async function weightFiles(folder: string, present: string[]): Promise<string[]> {
  if (present.includes("model.safetensors")) return ["model.safetensors"];
  const index = await readJsonFile(folder, "model.safetensors.index.json", shardIndex);
  const shards = index ? [...new Set(Object.values(index.weight_map))] : ["model.safetensors"];
  const missing = shards.find((name) => !present.includes(name));
  if (missing) throw damaged(missing, "is missing");
  return shards;
}

export async function readTensorIndex(folder: string, files: string[]): Promise<Map<string, StoredTensor>> {
  return new Map((await Promise.all(files.map((name) => readHeader(folder, name)))).flat());
}

async function readHeader(folder: string, name: string): Promise<[string, StoredTensor][]> {
  const file = path.join(folder, name);
  const { size } = await stat(file);
  const lead = await readRange(file, 0, Math.min(size, 32));
  if (lead.toString().startsWith("version https://git-lfs")) {
    throw new Refusal(
      "invalid",
      `The model's ${name} is only a Git LFS pointer. Run "git lfs pull" in its folder.`,
    );
  }
  const length = size < 8 ? Number.POSITIVE_INFINITY : Number(lead.readBigUInt64LE());
  if (length > Math.min(MAX_HEADER_BYTES, size - 8)) throw damaged(name, "is not a safetensors file");

  const { __metadata__, ...entries } = parseJson(name, (await readRange(file, 8, length)).toString(), header);
  return Object.entries(entries).map(([tensor, { dtype, shape, data_offsets }]) => {
    const [begin, end] = data_offsets;
    if (8 + length + end > size) throw damaged(name, "is cut short");
    return [tensor, { dtype, shape, file, start: 8 + length + begin, bytes: end - begin }];
  });
}

/** The buffer has memory of its own, so typed arrays of any width can view it. */
export async function readRange(file: string, start: number, length: number): Promise<Buffer> {
  const handle = await open(file);
  try {
    const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafeSlow(length), 0, length, start);
    if (bytesRead < length) throw damaged(path.basename(file), "is cut short");
    return buffer;
  } finally {
    await handle.close();
  }
}
