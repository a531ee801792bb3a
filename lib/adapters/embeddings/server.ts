import { z } from "zod";
import type { CallOptions, Endpoint } from "@/lib/adapters/inference";
import { Connection } from "@/lib/adapters/inference/connection";
import { ReplyFailure } from "@/lib/adapters/inference/reply-failure";
import { inLanes } from "@/lib/core/corpus/lanes";
import type { Rows } from "@/lib/core/curation/vectors";
import { ModelFailure } from "@/lib/core/inference/failure";

/** The most that Text Embeddings Inference takes by default. */
const TEXTS_A_REQUEST = 32;
const REQUESTS_AT_ONCE = 4;
/** About the 384 tokens that all-mpnet-base-v2 reads. Servers refuse a longer text instead of cutting it. */
const MOST_CHARACTERS = 1600;
const LEAST_CHARACTERS = 100;
const MOST_DIMENSIONS = 8192;

const reply = z.object({
  data: z.array(
    z.object({ index: z.int().optional(), embedding: z.array(z.number()).min(1).max(MOST_DIMENSIONS) }),
  ),
});

/** Servers report a text that is too long in many ways, some as a failure of their own. */
const mayBeTooLong = (error: unknown) =>
  error instanceof ReplyFailure && !error.routeMissing && [400, 413, 422, 500].includes(error.status ?? 0);

async function ask(
  connection: Connection,
  model: string,
  texts: string[],
  limit: number,
): Promise<number[][]> {
  const input = texts.map((text) => text.slice(0, limit).toWellFormed());
  try {
    const { data } = await connection.post(
      "/v1/embeddings",
      { model, input, encoding_format: "float" },
      reply,
    );
    return data.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0)).map(({ embedding }) => embedding);
  } catch (error) {
    const longest = Math.max(...input.map(({ length }) => length));
    if (!mayBeTooLong(error) || longest <= LEAST_CHARACTERS) throw error;
    if (texts.length === 1) return ask(connection, model, texts, longest >> 1);
    const half = texts.length >> 1;
    const first = await ask(connection, model, texts.slice(0, half), limit);
    return [...first, ...(await ask(connection, model, texts.slice(half), limit))];
  }
}

/** Embeds one or more texts, none of them empty, through a server's /v1/embeddings. */
export async function embedOnServer(
  endpoint: Endpoint,
  model: string,
  texts: string[],
  options: CallOptions,
): Promise<Rows> {
  const connection = new Connection(endpoint, options);
  const parts: number[][][] = [];
  const places = Array.from({ length: Math.ceil(texts.length / TEXTS_A_REQUEST) }, (_, part) => part);
  await inLanes(places, REQUESTS_AT_ONCE, async (part) => {
    const some = texts.slice(part * TEXTS_A_REQUEST, (part + 1) * TEXTS_A_REQUEST);
    parts[part] = await ask(connection, model, some, MOST_CHARACTERS);
  });
  const vectors = parts.flat();
  const width = vectors[0]?.length ?? 0;
  if (vectors.length !== texts.length || vectors.some(({ length }) => length !== width)) {
    const message = `${connection.address.root} did not send one vector for each text. Check that "${model}" is an embedding model.`;
    throw new ModelFailure("rejected", message);
  }
  const values = new Float32Array(vectors.length * width);
  for (const [row, vector] of vectors.entries()) values.set(vector, row * width);
  return { width, values };
}
