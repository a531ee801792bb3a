import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import path from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import { addTo, emptyRows, type Rows, rowOf } from "@/lib/core/curation/vectors";
import { openSession, Tensor } from "./runtime";

const WIDTH = 384;
/** Where sentence-transformers cuts a text for this model. */
const MOST_TOKENS = 256;
/** Far more than 256 tokens cover, and it spares the tokenizer a whole book. */
const MOST_CHARACTERS = 8000;
/** Small batches of like length waste little on padding, and stay in the processor's cache. */
const BATCH_TOKENS = 512;

export type Encoder = Awaited<ReturnType<typeof openEncoder>>;

/** The texts' places in batches, the longest first. */
function batchesOf(tokens: number[][]): number[][] {
  const lengthAt = (place: number) => tokens[place]?.length ?? 0;
  const order = [...tokens.keys()].sort((a, b) => lengthAt(b) - lengthAt(a));
  const batches: number[][] = [];
  while (order.length > 0) batches.push(order.splice(0, Math.floor(BATCH_TOKENS / lengthAt(order[0] ?? 0))));
  return batches;
}

function inputsOf(batch: number[][]) {
  const length = batch[0]?.length ?? 0;
  const tensor = (ofToken: (id: number) => number) => {
    const values = new BigInt64Array(batch.length * length);
    for (const [row, ids] of batch.entries())
      values.set(
        ids.map((id) => BigInt(ofToken(id))),
        row * length,
      );
    return new Tensor("int64", values, [batch.length, length]);
  };
  return { input_ids: tensor((id) => id), attention_mask: tensor(() => 1), token_type_ids: tensor(() => 0) };
}

/** Loads all-MiniLM-L6-v2 from its folder. Running it blocks the calling thread. */
export async function openEncoder(folder: string) {
  const read = async (file: string) => JSON.parse(await readFile(path.join(folder, file), "utf8"));
  const tokenizer = new Tokenizer(await read("tokenizer.json"), await read("tokenizer_config.json"));
  const session = await openSession(
    path.join(folder, "onnx", "model.onnx"),
    Math.min(8, availableParallelism()),
  );

  function tokensOf(text: string): number[] {
    const ids: number[] = tokenizer.encode(text.slice(0, MOST_CHARACTERS)).ids;
    // The last token closes the text.
    return ids.length > MOST_TOKENS ? [...ids.slice(0, MOST_TOKENS - 1), ...ids.slice(-1)] : ids;
  }

  /** Each text's vector is the mean of its tokens'. */
  async function embed(texts: string[], signal?: AbortSignal): Promise<Rows> {
    const tokens = texts.map(tokensOf);
    const vectors = emptyRows(texts.length, WIDTH);
    for (const places of batchesOf(tokens)) {
      signal?.throwIfAborted();
      const batch = places.map((place) => tokens[place] as number[]);
      const output = await session.run(inputsOf(batch));
      const states = { width: WIDTH, values: output.last_hidden_state?.data as Float32Array };
      const padded = batch[0]?.length ?? 0;
      for (const [row, { length }] of batch.entries()) {
        const vector = rowOf(vectors, places[row] as number);
        for (let token = 0; token < length; token++)
          addTo(vector, rowOf(states, row * padded + token), 1 / length);
      }
    }
    return vectors;
  }

  return { embed, close: () => session.release() };
}
