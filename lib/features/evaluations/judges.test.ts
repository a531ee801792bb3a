import path from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { attend, evaluate, operator, servedModel } from "@/e2e/support/evaluating";
import { sums, writeExam } from "@/e2e/support/exam";
import { withInstallation } from "@/e2e/support/installation";
import { auditOf } from "@/e2e/support/registry";
import { tinyLlama, writeFiles } from "@/e2e/tiny-llama";
import { stopRunners } from "@/lib/adapters/runner";

const { home } = withInstallation();
afterAll(stopRunners);

const JUDGED = `task: judged
dataset_path: json
dataset_kwargs: {data_files: {test: data/test.jsonl}}
test_split: test
doc_to_text: question
doc_to_target: "{{choices[answer]}}"
generation_kwargs: {max_gen_toks: 2}
metric_list: [{metric: judge}]
`;

function judgedRequest(model, judge, rows = sums(2)) {
  const { file } = writeExam({ rows, edit: () => JUDGED });
  return {
    models: [model.id],
    judge: judge.id,
    tasks: [{ file }],
    clearedUrls: [...model.urls, ...judge.urls],
  };
}

test("a judge that takes no chat messages is refused before any question is asked", async () => {
  const { model } = await servedModel();
  const { model: judge } = await servedModel({ dialect: "generic", without: ["/v1/chat/completions"] });
  expect(await evaluate(judgedRequest(model, judge))).toMatchObject({
    status: "failed",
    runs: [],
    progress: {
      failureCode: "invalid",
      message: expect.stringContaining(`The judge ${judge.name} takes no chat`),
    },
  });
});

test("a pause for the judge's server names the judge", async () => {
  const { model } = await servedModel();
  const { model: judge, server } = await servedModel();
  const { id } = await operator.evaluations.start(judgedRequest(model, judge));
  await server.down();
  const stop = new AbortController();
  const attending = attend(id, stop.signal);
  const message = async () => (await operator.evaluations.get({ id })).progress.message;
  await vi.waitFor(async () => expect(await message()).not.toBeNull(), 30_000);
  expect(await message()).toContain(`The judge ${judge.name} does not answer`);
  stop.abort();
  await attending;
});

test("the exposure record names the built-in runner as such, and the judge by its URL", async () => {
  const local = await writeFiles(path.join(home, "tiny"), tinyLlama());
  const model = await operator.models.adopt({ local });
  const { model: judge, server } = await servedModel({ answer: () => "Verdict: correct" });
  const before = (await operator.datasets.list()).map(({ id }) => id);
  await evaluate(judgedRequest(model, judge, sums(1)));
  const dataset = (await operator.datasets.list()).find(({ id }) => !before.includes(id));
  const sent = (await auditOf(dataset)).filter(({ action }) => action === "dataset.send");
  expect(sent.map(({ details }) => details.server).sort()).toEqual(["built-in runner", server.url]);
});
