import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { seededRandom } from "@/lib/core/stats/random";

const WIDTH = 48;

/** The sum of a random direction for each word, so texts that share words are alike. */
export function wordVector(text: string, weights = 0) {
  const vector = new Array(WIDTH).fill(0);
  for (const word of text.toLowerCase().match(/[a-z]+/g) ?? []) {
    const random = seededRandom(
      [...word].reduce((hash, letter) => hash * 31 + letter.charCodeAt(0), weights) % 2 ** 31,
    );
    for (let at = 0; at < WIDTH; at++) vector[at] += random() - 0.5;
  }
  return vector;
}

/** OpenAI's /v1/embeddings. A test may change `weights`, `longest` and `refuse` while it runs. */
export async function startEmbeddingServer({ apiKey = "" } = {}) {
  const state = { texts: [] as string[], weights: 0, longest: 10_000, refuse: (_texts: string[]) => 0 };
  const server = createServer(async (request, response) => {
    const send = (status: number, body: object) => response.writeHead(status).end(JSON.stringify(body));
    if (apiKey && request.headers.authorization !== `Bearer ${apiKey}`) return send(401, {});
    if (request.url === "/v1/models") return send(200, { data: [{ id: "words" }] });
    if (request.url !== "/v1/embeddings") return send(404, {});
    const { model, input } = (await json(request)) as { model: string; input: string[] };
    if (model !== "words") return send(404, { error: "No such model" });
    if (input.some((text) => !text || text.length > state.longest))
      return send(400, { error: `Longer than the maximum context length: ${input[0]}` });
    const status = state.refuse(input);
    if (status) return send(status, { error: `Cannot embed ${input[0]}` });
    state.texts.push(...input);
    const data = input.map((text, index) => ({ index, embedding: wordVector(text, state.weights) }));
    send(200, { data: data.reverse() });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return Object.assign(state, {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => void server.close().closeAllConnections(),
  });
}
