import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";

const sources = ["app", "components", "lib"]
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => `${folder}/${file}`))
  .filter((file) => /\.tsx?$/.test(file) && !file.endsWith(".test.ts"))
  .map((file) => ({ file, code: readFileSync(file, "utf8") }));

const filesWhere = (matches) =>
  sources
    .filter(matches)
    .map(({ file }) => file)
    .sort();

const callsGuard = (code) => /\b(api(\.\w+){2}\(|attempt\(api\.|requirePage\(|currentUser\()/.test(code);

/** Whatever a "use server" file holds besides operations made into actions. */
function unguarded(code) {
  return code
    .replace(/^\s*(\/\/.*|\/\*\*.*\*\/)$/gm, "")
    .replace(/^"use server";/, "")
    .replace('import { asAction } from "@/lib/web/action";', "")
    .replace('import { api } from "@/lib/web/api";', "")
    .replace(/export const \w+ = asAction\(\s*api(\.\w+){2}(, \{\s*refresh: false,?\s*\})?,?\s*\);/g, "")
    .trim();
}

describe("pages", () => {
  test("each one calls an operation or a guard, except the two for signing in", () => {
    expect(filesWhere(({ file, code }) => file.endsWith("/page.tsx") && !callsGuard(code))).toEqual([
      "app/(public)/sign-in/page.tsx",
      "app/(public)/welcome/[code]/page.tsx",
    ]);
  });

  test("reach data only through operations, except to look up a one-time link", () => {
    const bypass = /^import (?!type )[^;]*"@\/lib\/(router|platform\/[^"]+|features\/[\w-]+)";/m;
    expect(filesWhere(({ file, code }) => file.startsWith("app/") && bypass.test(code))).toEqual([
      "app/(public)/welcome/[code]/page.tsx",
    ]);
  });
});

describe("server actions", () => {
  test("are all operations, except those for signing in and out", () => {
    const open = sources.filter(({ code }) => /["']use server["']/.test(code) && unguarded(code));
    expect(open.map(({ file }) => file)).toEqual(["app/(public)/actions.ts"]);
    expect(open[0].code.match(/(?<=^export \w+ )\w+/gm)).toEqual([
      "signInWithPassword",
      "signInWithLink",
      "signInWithProvider",
      "signOut",
    ]);
  });

  test("would be noticed if one were not", () => {
    expect(unguarded('"use server";\nexport const save = asAction(api.models.add);')).toBe("");
    expect(unguarded('"use server";\nexport async function wipe() {}')).not.toBe("");
    expect(unguarded('"use server";\nexport const wipe = asAction(wipeAll);')).not.toBe("");
  });
});

test("there are no route handlers beside REST, health, metrics and the identity provider's callback", () => {
  expect(filesWhere(({ file }) => /^app\/.*route\.tsx?$/.test(file))).toEqual([
    "app/api/auth/callback/oidc/route.ts",
    "app/api/health/route.ts",
    "app/api/metrics/route.ts",
    "app/api/v1/[[...path]]/route.ts",
  ]);
});
