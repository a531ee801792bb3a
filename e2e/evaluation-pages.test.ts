import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test, vi } from "vitest";
import { GroupAverages } from "@/app/(portal)/evaluations/[id]/_components/group-averages";
import { taskOptions } from "@/app/(portal)/evaluations/new/_components/options";
import { ModelFindings } from "@/app/(portal)/models/_components/model-findings";

// These need a running Next.js.
vi.mock("next/navigation", () => ({ useRouter: () => ({}) }));
vi.mock("@/app/(portal)/models/actions", () => ({}));
vi.mock("@/app/(portal)/_components/own-job", () => ({}));

const htmlOf = (component, props) => renderToStaticMarkup(createElement(component, props));

test("a group's average shows the marks that training left on its tasks", () => {
  const average = {
    task: "mmlu",
    model: "tuned",
    corpus: null,
    metric: "acc",
    value: 0.9,
    low: 0.8,
    high: 1,
  };
  const verdicts = [{ kind: "contaminated", message: "It was trained on them." }];
  expect(htmlOf(GroupAverages, { results: [{ ...average, verdicts }] })).toContain("Contaminated");
});

test("a task that does not load is not taken for one that is withheld", () => {
  const task = { name: "exam", kind: "task", rows: null, data: "missing", mayRun: false, problem: null };
  expect(taskOptions([{ ...task, problem: "Line 3 is wrong." }, task]).map(({ hint }) => hint)).toEqual([
    expect.stringContaining("does not load"),
    expect.stringContaining("not shared"),
  ]);
});

test("only a built-in model is offered a download", () => {
  const pageOf = (hosting) => htmlOf(ModelFindings, { model: { hosting, profile: null }, manages: true });
  expect(pageOf("built-in")).toContain("Download and probe");
  expect(pageOf("server")).not.toMatch(/download/i);
  expect(pageOf("server")).toContain("adds a server");
});
