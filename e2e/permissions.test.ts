import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { call, Procedure, traverseContractProcedures, unlazyRouter } from "@orpc/server";
import { beforeAll, expect, test } from "vitest";
import { addUser, callerFor, operatorCaller, withInstallation } from "@/e2e/support/installation";
import { PERMISSIONS, ROLES } from "@/lib/core/access/permissions";
import { router } from "@/lib/router";
import { serveRest } from "@/lib/web/rest";

const EVERYONE = "leader tester evaluator trainer admin";
const HOST_ONLY = "";

/** Who may call each operation. Kept apart from the permission table, so that each checks the other. */
const ALLOWED = {
  "accounts.changePassword": EVERYONE,
  "accounts.connectProvider": EVERYONE,
  "accounts.createToken": EVERYONE,
  "accounts.createTokenFor": HOST_ONLY,
  "accounts.disable": "admin",
  "accounts.enable": "admin",
  "accounts.invite": "admin",
  "accounts.keepAlive": EVERYONE,
  "accounts.listTokens": EVERYONE,
  "accounts.listUsers": "admin",
  "accounts.me": EVERYONE,
  "accounts.removeProvider": "admin",
  "accounts.rescue": HOST_ONLY,
  "accounts.reset": "admin",
  "accounts.revokeToken": EVERYONE,
  "accounts.saveProvider": "admin",
  "accounts.saveSignIn": "admin",
  "accounts.session": EVERYONE,
  "accounts.setRoles": "admin",
  "accounts.unlock": "admin",
  "answers.export": "evaluator trainer",
  "answers.list": "evaluator trainer",
  "datasets.deleteTrainingData": "trainer",
  "datasets.deleteVersion": "evaluator",
  "evaluations.delete": "evaluator trainer",
  "evaluations.deleteRun": "evaluator trainer",
  "storage.deleteModelFiles": "admin",
  "storage.deleteUpload": "evaluator trainer admin",
  "storage.read": "evaluator trainer admin",
  "storage.reclaim": "admin",
  "auditLog.export": "admin",
  "auditLog.search": "admin",
  "boards.allResults": "evaluator",
  "boards.choices": "evaluator",
  "boards.create": "evaluator",
  "boards.export": "leader evaluator trainer",
  "boards.get": "leader evaluator trainer",
  "boards.handOver": HOST_ONLY,
  "boards.list": "leader evaluator trainer",
  "boards.remove": "evaluator",
  "boards.runMissing": "evaluator",
  "boards.update": "evaluator",
  "chat.addModels": "tester evaluator trainer",
  "chat.edit": "tester evaluator trainer",
  "chat.export": "tester evaluator trainer",
  "chat.get": "tester evaluator trainer",
  "chat.list": "tester evaluator trainer",
  "chat.models": "tester evaluator trainer",
  "chat.note": "tester evaluator trainer",
  "chat.openQuestion": "evaluator trainer",
  "chat.regenerate": "tester evaluator trainer",
  "chat.remove": "tester evaluator trainer",
  "chat.removeModel": "tester evaluator trainer",
  "chat.send": "tester evaluator trainer",
  "chat.start": "tester evaluator trainer",
  "chat.stop": "tester evaluator trainer",
  "chat.update": "tester evaluator trainer",
  "chat.watch": "tester evaluator trainer",
  "clusters.add": "admin",
  "clusters.choices": "trainer admin",
  "clusters.clear": "admin",
  "clusters.confirm": "admin",
  "clusters.get": "admin",
  "clusters.list": "admin",
  "clusters.remove": "admin",
  "clusters.scan": "admin",
  "clusters.signIn": HOST_ONLY,
  "clusters.test": "admin",
  "clusters.update": "admin",
  "clusters.withdrawClearance": "admin",
  "comparisons.compare": "evaluator trainer",
  "comparisons.questions": "evaluator trainer",
  "corpora.cancel": "trainer",
  "corpora.create": "trainer",
  "corpora.decide": "trainer",
  "corpora.document": "trainer",
  "corpora.documents": "trainer",
  "corpora.export": "trainer",
  "corpora.get": "trainer",
  "corpora.list": "trainer",
  "corpora.offer": "trainer",
  "corpora.original": "trainer",
  "corpora.read": "trainer",
  "corpora.remove": "trainer",
  "corpora.reservable": "evaluator trainer",
  "corpora.reserve": "evaluator trainer",
  "corpora.reserved": "evaluator trainer",
  "corpora.search": "trainer",
  "corpora.unreserve": "evaluator",
  "corpora.upload": "trainer",
  "corpora.watch": "trainer",
  "curation.cancel": "evaluator",
  "curation.delete": "evaluator",
  "curation.get": "evaluator",
  "curation.list": "evaluator",
  "curation.source": "evaluator",
  "curation.start": "evaluator",
  "curation.watch": "evaluator",
  "datasets.delete": "evaluator",
  "datasets.export": "evaluator",
  "datasets.exposure": "evaluator",
  "datasets.get": "evaluator",
  "datasets.handOver": "evaluator",
  "datasets.list": "evaluator",
  "datasets.mark": "evaluator",
  "datasets.rights": "evaluator",
  "datasets.rows": "evaluator",
  "datasets.setRight": "evaluator",
  "evaluations.cancel": "evaluator trainer",
  "evaluations.corpora": "evaluator trainer",
  "evaluations.get": "evaluator trainer",
  "evaluations.list": "evaluator trainer",
  "evaluations.preview": "evaluator trainer",
  "evaluations.resume": "evaluator trainer",
  "evaluations.retryErrors": "evaluator trainer",
  "evaluations.start": "evaluator trainer",
  "evaluations.watch": "evaluator trainer",
  "files.upload": "evaluator",
  "imports.result": "evaluator",
  "imports.start": "evaluator",
  "imports.startPreview": "evaluator",
  "imports.takePreview": "evaluator",
  "jobs.cancel": EVERYONE,
  "jobs.watch": EVERYONE,
  "lineage.declare": "admin",
  "lineage.get": "tester evaluator trainer admin",
  "models.add": "admin",
  "models.addBuiltIn": "admin",
  "models.addReplica": "admin",
  "models.adopt": "admin",
  "models.get": "tester evaluator trainer admin",
  "models.list": "tester evaluator trainer admin",
  "models.listArchived": "tester evaluator trainer admin",
  "models.listOwners": "admin",
  "models.probe": "admin",
  "models.remove": "admin",
  "models.removeReplica": "admin",
  "models.restore": "admin",
  "models.update": "admin",
  "recipes.checkData": "trainer",
  "recipes.data": "trainer",
  "recipes.trainedModels": "trainer",
  "review.apply": "evaluator",
  "review.decide": "evaluator",
  "review.queue": "evaluator",
  "review.rank": "evaluator",
  "review.undo": "evaluator",
  "promptSets.create": "tester evaluator trainer",
  "promptSets.list": "tester evaluator trainer",
  "promptSets.remove": "tester evaluator trainer",
  "promptSets.replay": "tester evaluator trainer",
  "promptSets.update": "tester evaluator trainer",
  "servers.add": "admin",
  "servers.approve": "admin",
  "servers.askClearance": "evaluator admin",
  "servers.clear": "admin",
  "servers.decline": "admin",
  "servers.list": "evaluator admin",
  "servers.offered": "admin",
  "servers.propose": "evaluator admin",
  "servers.remove": "admin",
  "servers.update": "admin",
  "servers.withdrawClearance": "admin",
  "serving.get": "trainer admin",
  "serving.list": "trainer admin",
  "serving.log": "admin",
  "serving.remove": "trainer admin",
  "serving.start": "trainer",
  "serving.stop": "trainer admin",
  "serving.watch": "trainer admin",
  "serving.weights": "trainer",
  "settings.get": "admin",
  "settings.saveDocumentSites": "admin",
  "settings.saveMarkings": "admin",
  "synthesis.cancel": "trainer",
  "synthesis.export": "trainer",
  "synthesis.get": "trainer",
  "synthesis.list": "trainer",
  "synthesis.pairs": "trainer",
  "synthesis.remove": "trainer",
  "synthesis.resume": "trainer",
  "synthesis.review": "trainer",
  "synthesis.sources": "trainer",
  "synthesis.start": "trainer",
  "synthesis.startTrial": "trainer",
  "synthesis.watch": "trainer",
  "taskBuilds.addApproved": "evaluator",
  "taskBuilds.cancel": "evaluator",
  "taskBuilds.decide": "evaluator",
  "taskBuilds.drafts": "evaluator",
  "taskBuilds.get": "evaluator",
  "taskBuilds.list": "evaluator",
  "taskBuilds.remove": "evaluator",
  "taskBuilds.resume": "evaluator",
  "taskBuilds.start": "evaluator",
  "taskBuilds.watch": "evaluator",
  "tasks.addFile": HOST_ONLY,
  "tasks.create": "evaluator",
  "tasks.delete": "evaluator",
  "tasks.download": "evaluator",
  "tasks.export": "evaluator",
  "tasks.get": "evaluator trainer",
  "tasks.list": "evaluator trainer",
  "tasks.preview": "evaluator trainer",
  "tasks.previewDraft": "evaluator",
  "tasks.source": "evaluator trainer",
  "tasks.update": "evaluator",
  "training.bundle": "trainer",
  "training.cancel": "trainer",
  "training.curves": "trainer",
  "training.delete": "trainer",
  "training.evaluate": "trainer",
  "training.get": "trainer",
  "training.list": "trainer",
  "training.log": "trainer",
  "training.ofModel": "trainer",
  "training.preview": "trainer",
  "training.results": "trainer",
  "training.resume": "trainer",
  "training.start": "trainer",
  "training.tail": "trainer",
  "training.watch": "trainer",
  "trainingSets.build": "trainer",
  "trainingSets.cancel": "trainer",
  "trainingSets.clean": "trainer",
  "trainingSets.delete": "trainer",
  "trainingSets.export": "trainer",
  "trainingSets.get": "trainer",
  "trainingSets.importData": "trainer",
  "trainingSets.list": "trainer",
  "trainingSets.rows": "trainer",
  "trainingSets.sources": "trainer",
  "trainingSets.upload": "trainer",
  "trainingSets.watch": "trainer",
  "votes.buildPreferences": "trainer",
  "votes.cast": "tester evaluator",
  "votes.correct": "tester evaluator",
  "votes.exportPreferences": "trainer",
  "votes.listPreferences": "trainer",
  "votes.ratings": "leader evaluator trainer",
};

withInstallation();

const loaded = await unlazyRouter(router);
const operations = new Map();
traverseContractProcedures({ router: loaded, path: [] }, ({ contract, path }) => {
  operations.set(path.join("."), contract["~orpc"]);
});

const holders = {};
beforeAll(async () => {
  for (const role of ROLES) {
    const actor = await addUser(role);
    const { token } = await call(
      loaded.accounts.createTokenFor,
      { email: actor.email, name: "walk" },
      { context: operatorCaller },
    );
    holders[role] = { actor, token };
  }
});

/** Runs an operation's own guards in front of a handler that changes nothing. */
function outcome(operation, context) {
  const harmless = new Procedure({
    ...operation,
    inputSchema: undefined,
    outputSchema: undefined,
    handler: () => "allowed",
  });
  return call(harmless, undefined, { context }).catch((error) => error.code);
}

async function restStatus({ route }, token) {
  const path = route.path.replace(/\{[^}]+\}/g, randomUUID());
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  return (await serveRest(new Request(`http://localhost/api/v1${path}`, { method: route.method, headers })))
    .status;
}

test("the list names every operation, and no other", () => {
  expect([...operations.keys()].sort()).toEqual(Object.keys(ALLOWED).sort());
});

test.each([...operations])(
  "%s is open to its roles alone, in process and over REST",
  async (name, operation) => {
    expect(ALLOWED, `Add ${name} to the list.`).toHaveProperty([name]);
    expect(await outcome(operation, callerFor(null))).toBe("unauthenticated");
    expect(await restStatus(operation)).toBe(401);
    expect(await outcome(operation, operatorCaller)).toBe("allowed");
    for (const [role, { actor, token }] of Object.entries(holders)) {
      const allowed = ALLOWED[name].split(" ").includes(role);
      expect(await outcome(operation, callerFor(actor)), role).toBe(allowed ? "allowed" : "forbidden");
      if (!allowed) expect(await restStatus(operation, token), role).toBe(403);
    }
  },
);

test("every operation has an output schema, a summary and a route of its own", () => {
  const routes = new Set();
  for (const [name, { outputSchema, route }] of operations) {
    expect([outputSchema, route.method, route.path, route.summary], name).not.toContain(undefined);
    const shape = `${route.method} ${route.path.replace(/\{[^}]+\}/g, "{}")}`;
    expect(routes, name).not.toContain(shape);
    routes.add(shape);
  }
});

test("the OpenAPI document describes every operation", async () => {
  const headers = { authorization: `Bearer ${holders.leader.token}` };
  const { paths } = await (
    await serveRest(new Request("http://localhost/api/v1/openapi.json", { headers }))
  ).json();
  const described = Object.values(paths).flatMap((methods) =>
    Object.values(methods).map((entry) => entry.operationId),
  );
  expect(described.sort()).toEqual([...operations.keys()].sort());
  expect(paths["/files"].post.parameters).toMatchObject([{ name: "name", in: "query", required: true }]);
  expect(Object.keys(paths["/files"].post.requestBody.content)).toEqual(["application/octet-stream"]);
});

test("the manual's table is the permission table", () => {
  const rows = readFileSync("docs/accounts.md", "utf8").match(/^\| `[a-z-]+:[a-z-]+` .*$/gm);
  const expected = Object.entries(PERMISSIONS).map(
    ([name, { roles, allows }]) => `| \`${name}\` | ${allows} | ${roles.join(", ") || "none"} |`,
  );
  expect(rows).toEqual(expected);
});
