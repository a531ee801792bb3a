import { expect, test } from "vitest";
import { addCorpus } from "@/e2e/support/corpus";
import { withInstallation } from "@/e2e/support/installation";
import { readChunks, readDocuments, searchChunks } from "./index";

withInstallation();

const RULES = [
  "The commander approves the training plan.",
  "The commander inspects each howitzer under AR 381–20.",
  "The commander plans training, and the staff plans more training.",
];

test("a question finds the chunk with its rarest word, in usable documents only", async () => {
  const { id } = await addCorpus([RULES.join("\n\n"), { text: "A secret howitzer.", status: "held" }]);
  const found = async (query) => (await searchChunks(id, query, 5)).map((chunk) => chunk.text);
  expect((await found("Which commander's duty concerns howitzers?"))[0]).toBe(RULES[1]);
  expect(await found("howitzer")).toEqual([RULES[1]]);
  expect(await found("381-20")).toEqual([RULES[1]]);
  expect(await found("the \\ ' & | ! :* \0")).toEqual([]);
});

test("chunks and documents are read by type, without those held back", async () => {
  const documents = [{ text: "One.\n\nTwo.", type: "AR" }, "Three.", { text: "Four.", status: "held" }];
  const { id: corpusId, chunkIds } = await addCorpus(documents);
  const read = async (page) => (await readChunks({ corpusId, limit: 9, ...page })).map((chunk) => chunk.text);
  expect(await read({ afterId: chunkIds[0] })).toEqual(["Two.", "Three."]);
  expect(await read({ types: ["MISC"] })).toEqual(["Three."]);
  const texts = [];
  for await (const { text } of readDocuments({ corpusId })) texts.push(text);
  expect(texts).toEqual(["One.\n\nTwo.", "Three."]);
});
