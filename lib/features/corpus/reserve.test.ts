import { expect, test } from "vitest";
import { addCorpus } from "@/e2e/support/corpus";
import { attend, operator } from "@/e2e/support/evaluating";
import { withInstallation } from "@/e2e/support/installation";
import { manual } from "@/e2e/support/manual";
import { addSynthesis } from "@/e2e/support/synthesis";
import { signatureOf } from "@/lib/core/corpus/signature";

withInstallation();

const reservedIn = async ({ id }) =>
  (await operator.corpora.reserved({ id })).documents.filter((one) => one.reserved).map((one) => one.file);
const signed = (text) => ({ text, signature: Buffer.from(signatureOf([text]).buffer) });

async function trainOn(type, name) {
  const request = { name: crypto.randomUUID().slice(9), sources: [{ type, name }], validationPercent: 0 };
  const { id } = await operator.trainingSets.build(request);
  await attend(id);
  return (await operator.trainingSets.get({ id })).report;
}

test("one request reserves a tenth, and a second adds none", async () => {
  const corpus = await addCorpus(Array.from({ length: 25 }, (_, n) => `Text ${n}`));
  expect(await operator.corpora.reserve({ id: corpus.id })).toEqual({ changed: 3 });
  expect(await operator.corpora.reserve({ id: corpus.id })).toEqual({ changed: 0 });
  expect(await operator.corpora.reserve({ id: corpus.id, percent: 20 })).toEqual({ changed: 2 });
  expect(await reservedIn(corpus)).toHaveLength(5);
});

test("a reservation covers the same file, words or publication in another corpus, and outlasts its own", async () => {
  const text = manual(40, 3);
  const first = await addCorpus([
    { text: "A", hash: "same" },
    signed(text),
    { text: "C", type: "FM", number: "9-9" },
  ]);
  await operator.corpora.reserve({ id: first.id, documents: first.documentIds });
  await operator.corpora.remove({ id: first.id });
  const second = await addCorpus([
    { text: "A", hash: "same" },
    signed(`A new cover page. ${text}`),
    { text: "New edition", type: "FM", number: "9-9" },
    signed(manual(40, 4)),
  ]);
  expect(await reservedIn(second)).toEqual(["1.txt", "2.txt", "3.txt"]);
  await operator.corpora.unreserve({ id: second.id, documents: second.documentIds.slice(1, 2) });
  expect(await reservedIn(second)).toEqual(["1.txt", "3.txt"]);
});

test("training sets and new pairs leave out a document that was reserved in another corpus", async () => {
  const kept = { text: "The armorer inspects every rifle before it is issued to a soldier.", hash: "kept" };
  const corpus = await addCorpus([kept, "The cook counts all of the rations before breakfast is served."]);
  const pairs = await addSynthesis(
    corpus,
    corpus.documentIds.map((documentId, n) => ({
      documentId,
      question: ["Who?", "When is it?"][n],
      answer: `Answer ${n}`,
    })),
  );
  expect((await trainOn("corpus", corpus.name)).train).toBe(2);
  await operator.corpora.reserve({ id: (await addCorpus([kept])).id });
  for (const [type, name] of [
    ["corpus", corpus.name],
    ["pairs", pairs.name],
  ]) {
    expect(await trainOn(type, name)).toMatchObject({
      train: 1,
      notes: [`Left out of "${name}": 1 row from 1 document reserved for evaluation.`],
    });
  }
  const { id } = await operator.synthesis.start({
    name: "later",
    corpus: corpus.id,
    categories: ["completion"],
  });
  expect((await operator.synthesis.get({ id })).chunks).toBe(1);
});

test("the gate keeps a built task's sentences out of a training set, even from a document that is not reserved", async () => {
  const corpus = await addCorpus([manual(120, 5)]);
  const request = { corpus: corpus.id, name: "gated", forms: ["nsr"], size: 4, documents: "all" };
  await attend((await operator.taskBuilds.start(request))[0].id);
  const { prompt } = (await operator.tasks.preview({ name: "gated-nsr" })).question;
  const pairs = await addSynthesis(corpus, [
    { question: prompt, answer: "Yes" },
    { question: "Who counts rations?", answer: "The cook." },
  ]);
  expect(await trainOn("pairs", pairs.name)).toMatchObject({ train: 1, gate: { closeHold: { rows: 1 } } });
});
