import fs from "node:fs";
import path from "node:path";
import { scratchFolder } from "@/e2e/support/scratch";
import { fetchEmbeddingModel, inThread } from "@/lib/adapters/embeddings";
import { cosine, emptyRows, pack, type Rows, rowOf, unpack } from "@/lib/core/curation/vectors";
import { seededRandom, shuffle } from "@/lib/core/stats/random";
import { BLOCK_ROWS } from "@/lib/features/curation";
import type { Benchmark, Finding } from "./benchmark";
import { measure } from "./measure";
import { readMmlu, readVectors, WIDTH } from "./topics-data";

const TEXTS = 2048;

/** Random MMLU questions, a block at a time as in a curation. Neither side's loading is counted. */
export const embedding: Benchmark = async ({ data, bertopic }) => {
  const texts = shuffle(readMmlu(data), seededRandom(1))
    .slice(0, TEXTS)
    .map(({ text }) => text);
  const folder = await fetchEmbeddingModel();
  await inThread("embed", { folder, texts: texts.slice(0, 8) });
  const ours = emptyRows(TEXTS, WIDTH);
  const start = performance.now();
  for (let from = 0; from < TEXTS; from += BLOCK_ROWS) {
    const block = await inThread("embed", { folder, texts: texts.slice(from, from + BLOCK_ROWS) });
    ours.values.set(block.values, from * WIDTH);
  }
  const seconds = (performance.now() - start) / 1000;
  const findings: Finding[] = [{ what: "Texts a second", measured: (TEXTS / seconds).toFixed(0) }];
  if (!bertopic) return findings;

  const [input, output] = [
    path.join(scratchFolder(), "texts.json"),
    path.join(scratchFolder(), "vectors.f32"),
  ];
  fs.writeFileSync(input, JSON.stringify(texts));
  const script = path.join(import.meta.dirname, "embedding.py");
  const peerSeconds = Number(
    (await measure(bertopic, [script, input, output], { HF_HUB_DISABLE_TELEMETRY: "1" })).stdout,
  );
  const theirs = readVectors(output);
  function likeness(what: string, vectors: Rows): Finding {
    const lowest = Math.min(...texts.map((_, row) => cosine(rowOf(vectors, row), rowOf(theirs, row))));
    return { what, measured: lowest.toFixed(6), target: "at least 0.9999", met: lowest >= 0.9999 };
  }
  const ratio = peerSeconds / seconds;
  return findings.concat(
    { what: "  sentence-transformers", measured: (TEXTS / peerSeconds).toFixed(0) },
    { what: "  Times as fast", measured: ratio.toFixed(2), target: "at least 2", met: ratio >= 2 },
    likeness("Lowest cosine to its vectors", ours),
    likeness("  As stored, at a byte a dimension", unpack(pack(ours))),
  );
};
