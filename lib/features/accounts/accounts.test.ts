import { pbkdf2Sync } from "node:crypto";
import { createRouterClient } from "@orpc/server";
import { eq, sql } from "drizzle-orm";
import { beforeEach, describe, expect, test } from "vitest";
import { db } from "@/db/client";
import { apiTokens, oneTimeLinks, sessions, users } from "@/db/schema/accounts";
import { callerFor, operatorCaller, withInstallation } from "@/e2e/support/installation";
import { ROLES } from "@/lib/core/access/permissions";
import { readSettings, writeSetting } from "@/lib/features/settings";
import { router } from "@/lib/router";
import {
  describeLink,
  findSession,
  identifyToken,
  issueFirstAdministratorLink,
  redeemLink,
  signInWithPassword,
  signInWithProvider,
} from "./index";

withInstallation();
beforeEach(() =>
  db().execute(
    sql`set client_min_messages = error; truncate users cascade; delete from settings where key <> 'secret-check'`,
  ),
);

const host = createRouterClient(router, { context: operatorCaller });
const as = (actor) => createRouterClient(router, { context: callerFor(actor) });
const PASSWORD = "Maple orbit canvas 7!";
const ARRIVAL = { address: "192.0.2.1", noticeAccepted: false };
const MINUTE = 60_000;
const DAY = 1440 * MINUTE;

const ago = (ms) => new Date(Date.now() - ms);
const codeOf = (link) => link.split("/").at(-1);
const redeem = (link, more) => redeemLink({ code: codeOf(link), password: PASSWORD, ...more }, null);
const signIn = ({ email }, password = PASSWORD) => signInWithPassword({ email, password }, ARRIVAL);
const actorOf = async (sessionId) => (await findSession(sessionId, null))?.actor;
const change = ({ id }, values) => db().update(users).set(values).where(eq(users.id, id));
const configure = async (values) => host.accounts.saveSignIn({ ...(await readSettings()).signIn, ...values });
const tokenOf = async ({ email }, more) =>
  (await host.accounts.createTokenFor({ email, name: "test", ...more })).token;
const fail = (user, times) => Promise.allSettled(Array.from({ length: times }, () => signIn(user, "wrong")));

async function member(...roles) {
  const { user, link } = await host.accounts.invite({ email: `${roles[0]}@example.test`, roles });
  await redeem(link);
  return user;
}

describe("one-time links", () => {
  test("the first account holds every role, whoever was added by command before it", async () => {
    await host.accounts.invite({ email: "script@example.test", roles: ["admin"] });
    await member("evaluator");
    await redeem(await issueFirstAdministratorLink(), { email: "first@example.test" });
    const roles = Object.fromEntries(
      (await host.accounts.listUsers()).map((user) => [user.email, user.roles]),
    );
    expect(roles).toEqual({
      "first@example.test": ROLES,
      "script@example.test": ["admin"],
      "evaluator@example.test": ["evaluator"],
    });
    expect(await issueFirstAdministratorLink()).toBeNull();
  });

  test("the first link dies once any administrator can sign in", async () => {
    const link = await issueFirstAdministratorLink();
    await member("admin");
    await expect(redeem(link, { email: "late@example.test" })).rejects.toMatchObject({ code: "not_found" });
  });

  test("a link works once even when sent twice together, and not after it expires", async () => {
    const { link } = await host.accounts.invite({ email: " Mixed@Example.test ", roles: ["leader"] });
    const results = await Promise.allSettled([redeem(link), redeem(link)]);
    expect(results.flatMap((result) => result.value ?? [])).toEqual(["mixed@example.test"]);
    const late = await host.accounts.invite({ email: "late@example.test", roles: ["leader"] });
    await db()
      .update(oneTimeLinks)
      .set({ expiresAt: ago(1) });
    expect(await describeLink(codeOf(late.link))).toBeNull();
  });
});

describe("passwords", () => {
  test.each([
    "fourteen chars",
    "passwordpassword",
    "Password12345678!",
    "aaaaaaaaaaaaaaaa",
    "123456789012345",
    "leader@example.test",
    "x".repeat(257),
  ])("%s is refused, and the link is kept", async (password) => {
    const { link } = await host.accounts.invite({ email: "leader@example.test", roles: ["leader"] });
    await expect(redeem(link, { password })).rejects.toMatchObject({ details: { field: "password" } });
    expect(await describeLink(codeOf(link))).toEqual({ email: "leader@example.test" });
  });

  test("a hash of an older cost still works, and is replaced", async () => {
    const user = await member("leader");
    await change(user, {
      passwordHash: `pbkdf2$sha256$1000$salt$${pbkdf2Sync(PASSWORD, "salt", 1000, 64, "sha256").toString("base64url")}`,
    });
    await signIn(user);
    expect((await db().select().from(users))[0].passwordHash).toMatch(/^pbkdf2\$sha512\$220000\$/);
  });

  test("a change needs the current one, and ends the other sessions", async () => {
    const user = await member("leader");
    const [here, there] = [await signIn(user), await signIn(user)];
    const { changePassword } = as(await actorOf(here)).accounts;
    const password = "quiet harbor lantern";
    await expect(changePassword({ currentPassword: "wrong", password })).rejects.toMatchObject({
      data: { field: "currentPassword" },
    });
    await changePassword({ currentPassword: PASSWORD, password });
    expect([(await actorOf(here))?.id, await actorOf(there)]).toEqual([user.id, undefined]);
    await expect(signIn(user)).rejects.toMatchObject({ code: "unauthenticated" });
  });

  test("the STIG policy adds classes, expiry, history and dormancy", async () => {
    const user = await member("leader");
    await configure({ policy: "stig" });
    await change(user, { passwordSetAt: ago(61 * DAY) });
    const { linkCode } = (await signIn(user).catch((error) => error)).details;
    await expect(redeem(linkCode)).rejects.toThrow("last 5");
    await expect(redeem(linkCode, { password: "quiet harbor lantern" })).rejects.toThrow("upper-case");
    await redeem(linkCode, { password: "Quiet harbor lantern 2" });
    const token = await tokenOf(user);
    await change(user, { lastActiveAt: ago(36 * DAY) });
    expect(await identifyToken(token, null)).toBeNull();
    await expect(signIn(user, "Quiet harbor lantern 2")).rejects.toThrow("disabled");
    await host.accounts.enable(user);
    expect(await actorOf(await signIn(user, "Quiet harbor lantern 2"))).toMatchObject({ id: user.id });
  });
});

describe("lock-out", () => {
  test("guesses sent together get five tries, one message, and a lock that ends", async () => {
    const user = await member("tester");
    const failures = [...(await fail(user, 8)), ...(await fail({ email: "nobody\0" }, 1))];
    expect(new Set(failures.map(({ reason }) => reason.message)).size).toBe(1);
    expect((await host.auditLog.search({ text: `${user.id} wrong password` })).records).toHaveLength(5);
    await expect(signIn(user)).rejects.toMatchObject({ code: "unauthenticated" });
    await change(user, { lockedAt: ago(16 * MINUTE) });
    expect(await actorOf(await signIn(user))).toMatchObject({ id: user.id });
  });

  test("under the STIG it lasts until unlocked, except for an administrator", async () => {
    const [leader, admin] = [await member("leader"), await member("admin")];
    await configure({ policy: "stig" });
    await Promise.all([fail(leader, 3), fail(admin, 3)]);
    expect((await host.accounts.listUsers()).map((user) => user.status)).toEqual(["locked", "locked"]);
    await db()
      .update(users)
      .set({ lockedAt: ago(DAY) });
    expect((await host.accounts.listUsers()).map((user) => user.status)).toEqual(["active", "locked"]);
    await host.accounts.unlock(leader);
    expect(await actorOf(await signIn(leader))).toMatchObject({ id: leader.id });
  });
});

describe("sessions", () => {
  test("end when idle, sooner for administrators, and only activity prolongs them", async () => {
    const [leader, admin] = [await signIn(await member("leader")), await signIn(await member("admin"))];
    await db()
      .update(sessions)
      .set({ lastActiveAt: ago(11 * MINUTE) });
    expect(await actorOf(admin)).toBeUndefined();
    const { session, keepAlive } = as(await actorOf(leader)).accounts;
    await session();
    expect((await session()).idleSeconds).toBeLessThanOrEqual(240);
    expect((await keepAlive()).idleSeconds).toBeGreaterThan(880);
    await db()
      .update(sessions)
      .set({ createdAt: ago(721 * MINUTE) });
    expect(await actorOf(leader)).toBeUndefined();
    const { records } = await host.auditLog.search({ text: "session.time-out" });
    expect(records.map((record) => record.details.limit)).toEqual(["absolute", "idle"]);
  });

  test.each(["disable", "reset"])("%s ends sessions, tokens and the password at once", async (verb) => {
    const user = await member("evaluator");
    const [session, token] = [await signIn(user), await tokenOf(user)];
    await host.accounts[verb](user);
    expect([await actorOf(session), await identifyToken(token, null)]).toEqual([undefined, null]);
    await expect(signIn(user)).rejects.toMatchObject({ code: "unauthenticated" });
  });
});

describe("tokens", () => {
  test("are stored hashed, never exceed their owner, make no others, and expire", async () => {
    const { user } = await host.accounts.invite({
      email: "new@example.test",
      roles: ["leader", "evaluator"],
    });
    await expect(tokenOf(user, { roles: ["admin"] })).rejects.toThrow("cannot hold the admin role");
    const token = await tokenOf(user);
    expect(
      JSON.stringify([await db().select().from(apiTokens), await host.auditLog.search({})]),
    ).not.toContain(token);
    await host.accounts.setRoles({ id: user.id, roles: ["leader", "trainer"] });
    const actor = await identifyToken(token, null);
    expect(actor.roles).toEqual(["leader"]);
    await expect(as(actor).accounts.createToken({ name: "more" })).rejects.toMatchObject({
      code: "forbidden",
    });
    await db()
      .update(apiTokens)
      .set({ expiresAt: ago(1) });
    expect(await identifyToken(token, null)).toBeNull();
  });

  test("are revoked by their owner alone", async () => {
    const [mine, theirs] = [await tokenOf(await member("leader")), await tokenOf(await member("tester"))];
    const [me, other] = [as(await identifyToken(mine, null)), as(await identifyToken(theirs, null))];
    const [listed, ...rest] = await me.accounts.listTokens();
    expect(rest).toEqual([]);
    await expect(other.accounts.revokeToken(listed)).rejects.toMatchObject({ code: "not_found" });
    await me.accounts.revokeToken(listed);
    expect(await identifyToken(mine, null)).toBeNull();
  });
});

describe("the last administrator", () => {
  test("cannot be demoted, disabled or reset, though another has been invited", async () => {
    const admin = await member("admin");
    await host.accounts.invite({ email: "later@example.test", roles: ["admin"] });
    await expect(host.accounts.setRoles({ id: admin.id, roles: ["leader"] })).rejects.toThrow(
      "no administrator",
    );
    await expect(host.accounts.disable(admin)).rejects.toThrow("no administrator");
    await expect(host.accounts.reset(admin)).rejects.toThrow("no administrator");
  });

  test("survives two who remove each other at once", async () => {
    const both = [await member("admin"), await member("leader", "admin")];
    const results = await Promise.allSettled(both.map((user) => host.accounts.disable(user)));
    expect(results.map((result) => result.status).sort()).toEqual(["fulfilled", "rejected"]);
  });

  test("is rescued from the host", async () => {
    const user = await member("leader");
    await change(user, { disabledAt: new Date(), lockedAt: new Date() });
    await writeSetting(db(), "signIn", { ...(await readSettings()).signIn, passwords: false });
    await redeem((await host.accounts.rescue({ email: user.email, allowPasswords: true })).link);
    expect((await actorOf(await signIn(user))).roles).toEqual(["leader", "admin"]);
  });
});

describe("with an identity provider", () => {
  const issuer = "https://issuer.example.test";
  const groups = [
    { group: "staff", roles: ["leader"] },
    { group: "ops", roles: ["admin"] },
  ];
  const provider = {
    label: "Card",
    issuer,
    clientId: "a",
    scopes: "openid",
    groupsClaim: "realm.roles",
    groups,
    encryptedSecret: "x",
  };
  const arrive = (sub, email, roles, linkCode) =>
    signInWithProvider({ issuer, claims: { sub, email, realm: { roles } }, linkCode }, ARRIVAL);
  beforeEach(() => writeSetting(db(), "provider", provider));

  test("an account follows its subject and groups, and keeps roles given by hand", async () => {
    const first = await actorOf((await arrive("1", "a@example.test", ["staff"])).sessionId);
    await host.accounts.setRoles({ id: first.id, roles: ["leader", "tester"] });
    await expect(host.accounts.setRoles({ id: first.id, roles: ["tester"] })).rejects.toThrow(
      "comes from a group",
    );
    expect(await actorOf((await arrive("1", "b@example.test", "ops")).sessionId)).toMatchObject({
      id: first.id,
      roles: ["tester", "admin"],
    });
  });

  test("a reset withdraws the roles that came with the identity", async () => {
    const user = await actorOf((await arrive("1", "a@example.test", ["staff"])).sessionId);
    expect((await host.accounts.reset(user)).user).toMatchObject({ roles: [], signsInWith: [] });
  });

  test("neither a matching email address nor an unmapped group lets anyone in", async () => {
    const admin = await member("admin");
    expect(await arrive("2", admin.email, ["staff"])).toEqual({ refused: "email-taken" });
    expect(await arrive("3", "c@example.test", ["guests"])).toEqual({ refused: "no-role" });
    expect(await arrive("3", "c@example.test", [], "made-up")).toEqual({ refused: "spent-link" });
    expect(await host.accounts.listUsers()).toHaveLength(1);
  });

  test("passwords go off on every path, once an administrator has another way in", async () => {
    const admin = await member("admin");
    const session = await signIn(admin);
    const actor = await actorOf(session);
    await expect(configure({ passwords: false })).rejects.toThrow("no administrator");
    await arrive(
      "4",
      "other@example.test",
      [],
      (await as(actor).accounts.connectProvider({ currentPassword: PASSWORD })).linkCode,
    );
    await configure({ passwords: false });
    const { link } = await host.accounts.invite({ email: "new@example.test", roles: ["tester"] });
    expect(await actorOf(session)).toBeUndefined();
    await expect(signIn(admin)).rejects.toMatchObject({ code: "unauthenticated" });
    await expect(redeem(link)).rejects.toThrow("turned off");
    await expect(
      as(actor).accounts.changePassword({ currentPassword: PASSWORD, password: "quiet harbor lantern" }),
    ).rejects.toThrow("turned off");
    await expect(host.accounts.removeProvider()).rejects.toThrow("no administrator");
    expect((await actorOf((await arrive("5", "", [], codeOf(link))).sessionId)).email).toBe(
      "new@example.test",
    );
  });
});
