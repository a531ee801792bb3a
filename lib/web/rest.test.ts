import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { createRouterClient } from "@orpc/server";
import { sql } from "drizzle-orm";
import { encode } from "next-auth/jwt";
import Papa from "papaparse";
import { beforeAll, describe, expect, test } from "vitest";
import { db } from "@/db/client";
import { sessions } from "@/db/schema/accounts";
import { addUser, operatorCaller, withInstallation } from "@/e2e/support/installation";
import { readStoredFile } from "@/lib/platform/file-store";
import { router } from "@/lib/router";
import { serveRest } from "./rest";
import { cookieSecret, sessionCookie } from "./session-cookie";

withInstallation();
const host = createRouterClient(router, { context: operatorCaller });
const JSON_TYPE = { "content-type": "application/json" };

const send = (path, init) =>
  serveRest(new Request(`http://localhost:3000/api/v1${path}`, { duplex: "half", ...init }));

async function client(...roles) {
  const user = await addUser(...roles);
  const { token } = await host.accounts.createTokenFor({ email: user.email, name: "test" });
  const call = (path, init = {}) =>
    send(path, { ...init, headers: { authorization: `Bearer ${token}`, ...init.headers } });
  return Object.assign(call, { user });
}

let rest;
beforeAll(async () => {
  rest = await client("admin", "evaluator");
});

test("the signed-out get 401 from every address, and others 404 from an unknown one", async () => {
  for (const path of ["", "/nothing", "/openapi.json", "/users"]) {
    expect((await send(path)).status).toBe(401);
    expect(
      (await send(path, { headers: { authorization: "Bearer wrong", cookie: `${sessionCookie().name}=x` } }))
        .status,
    ).toBe(401);
  }
  expect((await rest("/nothing")).status).toBe(404);
});

test("the session cookie works only from the portal's own pages", async () => {
  const [session] = await db()
    .insert(sessions)
    .values({ userId: rest.user.id, method: "password" })
    .returning();
  const { name } = sessionCookie();
  const cookie = `${name}=${await encode({ token: { sessionId: session.id }, secret: cookieSecret(), salt: name })}`;
  const post = async (headers) =>
    (await send("/account/session/activity", { method: "POST", headers: { cookie, ...headers } })).status;
  expect(await post({ origin: "http://localhost:3000" })).toBe(200);
  expect(await post({ origin: "http://127.0.0.1:3000", host: "127.0.0.1:3000" })).toBe(200);
  expect(await post({ origin: "http://localhost:4000", host: "localhost:3000" })).toBe(403);
  expect(await post({ origin: "null" })).toBe(403);
  expect(await post({})).toBe(403);
  expect((await send("/account", { headers: { cookie, "sec-fetch-site": "same-site" } })).status).toBe(403);
});

test("query values take the types of the input", async () => {
  expect((await (await rest("/audit-log?limit=1")).json()).records).toHaveLength(1);
  expect(await (await rest("/audit-log?limit=many")).json()).toMatchObject({
    code: "invalid",
    data: { field: "limit" },
  });
});

test.each([
  ["broken JSON", { body: "{", headers: JSON_TYPE }, 400, /one JSON object/],
  [
    "JSON sent as a form",
    { body: "{}", headers: { "content-type": "application/x-www-form-urlencoded" } },
    400,
    /Content-Type/,
  ],
  ["no body", {}, 400, /email/],
  ["a body past the limit", { body: " ".repeat(11 * 2 ** 20), headers: JSON_TYPE }, 413, /10 MiB/],
])("%s is refused with its cause", async (_, init, status, message) => {
  const response = await rest("/users", { method: "POST", ...init });
  expect(response.status).toBe(status);
  expect((await response.json()).message).toMatch(message);
});

describe("uploads", () => {
  test("are stored byte for byte, whatever type they claim", async () => {
    const body = randomBytes(12 * 2 ** 20);
    const file = await (
      await rest("/files?name=b%C3%A4nk.json", { method: "POST", body, headers: JSON_TYPE })
    ).json();
    expect(file).toMatchObject({ name: "bänk.json", size: body.length });
    const chunks = [];
    for await (const chunk of readStoredFile(file.id)) chunks.push(chunk);
    expect(Buffer.concat(chunks).equals(body)).toBe(true);
  });

  test("that declare too much are refused unread", async () => {
    const headers = { "content-length": String(2 * 2 ** 30 + 1) };
    expect(
      (await rest("/files?name=a", { method: "POST", body: new ReadableStream(), headers })).status,
    ).toBe(413);
  });
});

describe("the audit log", () => {
  beforeAll(() =>
    db().execute(sql`
      insert into audit_log (at, actor, action, object_name, outcome, details)
      select '2020-03-01T23:59:59Z', 'bulk', 'bulk.add', '=' || n, 'done', '{"note": "100% sure"}' from generate_series(1, 9000) n`),
  );
  const search = (filter) => host.auditLog.search(filter);

  test("is searched by words, days and outcome, and paged without a gap", async () => {
    const first = await search({ text: "BULK 100%", from: "2020-03-01", to: "2020-03-01", limit: 2 });
    const second = await search({ text: "bulk", before: first.next, limit: 2 });
    expect([...first.records, ...second.records].map((record) => record.objectName)).toEqual([
      "=9000",
      "=8999",
      "=8998",
      "=8997",
    ]);
    for (const none of [
      { text: "1_0" },
      { text: "bulk", outcome: "refused" },
      { to: "2020-02-29" },
      { text: "bulk", from: "2020-03-02" },
    ]) {
      expect(await search({ ...none, to: none.to ?? "2021-01-01" })).toEqual({ records: [], next: null });
    }
  });

  test("cannot be changed", async () => {
    for (const change of [
      sql`delete from audit_log`,
      sql`update audit_log set actor = ''`,
      sql`truncate audit_log`,
    ]) {
      await expect(db().execute(change)).rejects.toMatchObject({
        cause: { message: "The audit log is append-only." },
      });
    }
  });

  test("is exported whole, marked, without formulas, and the export is recorded", async () => {
    await host.settings.saveMarkings({ banner: "CUI//TEST", bannerColor: "purple", consentNotice: "" });
    const response = await rest("/audit-log/export?text=bulk.add&to=2021-01-01");
    expect(response.headers.get("content-disposition")).toMatch(
      /^attachment; filename="\(CUI-TEST\) audit-log.csv"/,
    );
    const { data } = Papa.parse(await response.text(), { header: true, skipEmptyLines: true });
    expect(new Set(data.map((row) => row.id)).size).toBe(9000);
    expect(data[0]).toMatchObject({ objectName: "'=9000", classification: "CUI//TEST" });
    const [line] = (await (await rest("/audit-log/export?format=jsonl")).text()).split("\n");
    expect(JSON.parse(line)).toMatchObject({
      action: "audit-log.export",
      actor: rest.user.email,
      classification: "CUI//TEST",
    });
    const other = await rest("/tasks/doctrine-sample/export");
    expect(other.headers.get("content-disposition")).toMatch(/filename="\(CUI-TEST\) \S+\.zip"/);
  });

  test("stops downloading when its reader loses the role", async () => {
    const other = await client("admin");
    const reader = (await other("/audit-log/export")).body.getReader();
    await reader.read();
    await host.accounts.setRoles({ id: other.user.id, roles: ["leader"] });
    await sleep(600);
    const readOn = async () => (await reader.read()).done || readOn();
    await expect(readOn()).rejects.toThrow("rights changed");
  });
});
