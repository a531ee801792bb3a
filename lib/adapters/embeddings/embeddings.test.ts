import os from "node:os";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { startEmbeddingServer, wordVector } from "@/e2e/servers/embedding-server";
import { SUBJECTS, topicalExam } from "@/e2e/support/topical-exam";
import { mapOf } from "@/lib/core/curation/topic-map";
import { assignTopics, fitTopics } from "@/lib/core/curation/topic-model";
import { cosine, countOf, pack, rowOf } from "@/lib/core/curation/vectors";
import { embedOnServer, fetchEmbeddingModel, inThread } from "./index";

const packed = (texts) =>
  pack({ width: 48, values: new Float32Array(texts.flatMap((text) => wordVector(text))) });
const request = (texts, settings = {}) => ({
  sample: packed(texts),
  seedTopics: packed([]),
  maxTopics: 20,
  seed: 1234,
  ...settings,
});

async function topicsOf(texts, settings, others = []) {
  const model = await inThread("fit", request(texts, settings));
  return [...(await inThread("assign", { model, records: packed([...texts, ...others]) }))];
}

const exam = topicalExam(300);
const questions = exam.map(({ question }) => question);

test("planted topics are found, and a record like none of them is an outlier", async () => {
  const topics = await topicsOf(questions, { maxTopics: 4 });
  expect(new Set(topics).size).toBe(3);
  expect(new Set(topics.map((topic, row) => `${topic} ${exam[row].field}`)).size).toBe(3);
  const even = questions.filter((_, row) => [0, 6, 9].includes(row % 10));
  expect((await topicsOf(even, { maxTopics: 4 }, ["what is plus"])).indexOf(-1)).toBe(even.length);
});

test("the result depends on the seed alone, and not on how products are added up", async () => {
  async function backwards(left, right) {
    const products = new Float32Array(countOf(left) * countOf(right));
    for (let cell = 0; cell < products.length; cell++) {
      const [a, b] = [Math.floor(cell / countOf(right)) * left.width, (cell % countOf(right)) * left.width];
      for (let at = left.width - 1; at >= 0; at--)
        products[cell] += left.values[a + at] * right.values[b + at];
    }
    return products;
  }
  const few = questions.slice(0, 50);
  const model = await fitTopics(request(few), backwards);
  expect(await inThread("fit", request(few))).toEqual(model);
  expect(await topicsOf(few)).toEqual([...(await assignTopics(model, packed(few), backwards))]);
  expect(await topicsOf(questions, { seed: 1 })).not.toEqual(await topicsOf(questions));
});

test("seed keywords decide between two ways to divide the records", async () => {
  const kinds = ["red ship", "red truck", "blue ship", "blue truck"];
  const texts = Array.from({ length: 80 }, (_, n) => kinds[n % 4]);
  const divided = (seeds) => topicsOf(texts, { maxTopics: 3, seedTopics: packed(seeds) });
  const [byColour, byVehicle] = [
    await divided(["red red ship truck", "blue blue ship truck"]),
    await divided(["ship ship red blue", "truck truck red blue"]),
  ];
  expect([byColour[0] === byColour[1], byColour[0] === byColour[2]]).toEqual([true, false]);
  expect([byVehicle[0] === byVehicle[1], byVehicle[0] === byVehicle[2]]).toEqual([false, true]);
});

test.each([[questions.slice(0, 1)], [questions.slice(0, 7)], [new Array(60).fill("the same")]])(
  "records too few or too alike to divide make one topic (%#)",
  async (texts) => expect(await topicsOf(texts)).toEqual(texts.map(() => 0)),
);

test("the map keeps like topics together", () => {
  const texts = ["a b c d e", ...Object.values(SUBJECTS).map((words) => words.join(" ")), "a b c d f"];
  const [[x, y], ...others] = mapOf({ width: 48, values: new Float32Array(packed(texts).values) });
  const distances = others.map((point) => Math.hypot(point[0] - x, point[1] - y));
  expect(Math.min(...distances)).toBe(distances.at(-1));
});

test("a server's vectors come in the texts' order, and only a text that it finds too long is cut", async () => {
  const server = Object.assign(await startEmbeddingServer(), { longest: 300 });
  onTestFinished(server.close);
  const texts = [...questions.slice(0, 70), "word ".repeat(200)];
  const endpoint = { url: server.url, apiKey: null, cleared: false };
  const vectors = await embedOnServer(endpoint, "words", texts, { sensitivity: "public" });
  for (const [row, text] of texts.entries())
    expect(cosine(rowOf(vectors, row), wordVector(text))).toBeCloseTo(1);
  expect(server.texts.toSorted()).toEqual([...texts.slice(0, -1), "word ".repeat(50)].sort());
  await expect(embedOnServer(endpoint, "words", texts, { sensitivity: "close-hold" })).rejects.toThrow(
    "not cleared",
  );
});

test("the built-in model agrees with sentence-transformers, beside a free event loop", {
  timeout: 300_000,
}, async () => {
  vi.stubEnv("MILBENCH_HOME", path.join(os.tmpdir(), "milbench-test-models"));
  const folder = await fetchEmbeddingModel();
  const texts = ["The convoy needs fuel.", "Caf\u00e9 prices rose 3%!", "march north ".repeat(200)];
  let ticks = 0;
  const timer = setInterval(() => ticks++, 5);
  onTestFinished(() => clearInterval(timer));
  const vectors = await inThread("embed", { folder, texts });
  expect(ticks).toBeGreaterThan(5);
  // The first four dimensions of each unit vector, from sentence-transformers 6.3.0.
  const expected = [
    [-0.02891, 0.02472, -0.02667, 0.03428],
    [0.06074, -0.05072, 0.00301, 0.04808],
    [0.04513, 0.02252, -0.00328, -0.01615],
  ];
  for (const [row, start] of expected.entries()) {
    const vector = rowOf(vectors, row);
    for (const [at, value] of start.entries())
      expect(vector[at] / Math.hypot(...vector)).toBeCloseTo(value, 4);
  }

  const stop = new AbortController();
  const stopped = inThread("embed", { folder, texts: new Array(500).fill(texts[2]) }, stop.signal);
  stop.abort(new Error("Stopped"));
  await expect(stopped).rejects.toThrow("Stopped");
});
