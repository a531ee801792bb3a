import { expect, test } from "vitest";
import { apiAs, evaluate, operator, servedModel } from "@/e2e/support/evaluating";
import { addUser, withInstallation } from "@/e2e/support/installation";

withInstallation();

test("evaluations are searched, sorted and paged, whether or not their runs are planned", async () => {
  const requestFor = async (name) => {
    const { request } = await servedModel({ models: [name] });
    return { ...request, tasks: ["doctrine-sample"], limit: 4 };
  };
  await evaluate(await requestFor("Bravo"));
  await operator.evaluations.start(await requestFor("charlie_7b"));
  await evaluate(await requestFor("alpha"));
  const listed = async (query, api = operator) =>
    (await api.evaluations.list(query)).evaluations.flatMap(({ models }) => models);

  expect(await listed()).toEqual(["alpha", "charlie_7b", "Bravo"]);
  expect(await listed({ sort: "started" })).toEqual(["Bravo", "charlie_7b", "alpha"]);
  expect(await listed({ sort: "-evaluation", limit: 2, page: 1 })).toEqual(["charlie_7b", "Bravo"]);
  expect(await listed({ sort: "-evaluation", limit: 2, page: 2 })).toEqual(["alpha"]);
  expect(await listed({ sort: "-status" })).toEqual(["charlie_7b", "alpha", "Bravo"]);
  expect(await listed({ search: "DOCTRINE _" })).toEqual(["charlie_7b"]);
  expect(await listed({ search: "completed doctrine brav" })).toEqual(["Bravo"]);
  expect(await listed({ search: "\0" })).toEqual([]);
  expect(await operator.evaluations.list({ search: "completed", page: 9 })).toMatchObject({ total: 2 });
  expect(await apiAs(await addUser("trainer")).evaluations.list({ page: 1 })).toMatchObject({ total: 0 });

  const { next, total } = await operator.evaluations.list({ limit: 2 });
  expect(total).toBeUndefined();
  expect(await listed({ before: next })).toEqual(["Bravo"]);
});

test("the audit log pages from its oldest record too", async () => {
  const ids = async (query) => (await operator.auditLog.search(query)).records.map(({ id }) => id);
  const oldest = (await ids({})).reverse();
  const { next } = await operator.auditLog.search({ sort: "time", limit: 1 });
  expect(await ids({ sort: "time", limit: 2, before: next })).toEqual([oldest[1], oldest[2]]);
});

test("a task whose runs were deleted leaves its evaluation, and does not pass for a withheld one", async () => {
  const { source } = await operator.tasks.source({ name: "doctrine-sample", copyAs: "second" });
  await operator.tasks.create({ source });
  const { request } = await servedModel();
  const { id, runs } = await evaluate({ ...request, tasks: ["doctrine-sample", "second"], limit: 4 });
  await operator.evaluations.deleteRun(runs[0]);
  expect(await operator.evaluations.get({ id })).toMatchObject({ status: "completed", tasks: ["second"] });
});
