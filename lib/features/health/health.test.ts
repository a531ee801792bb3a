import fs from "node:fs";
import path from "node:path";
import { rootCertificates } from "node:tls";
import { expect, onTestFinished, test, vi } from "vitest";
import { contentOf, enter, newFolder, onDatabase, storedRelease } from "@/e2e/releases/stored";
import { servedUrl } from "@/lib/core/slurm/served-address";
import { openInstallation } from "@/lib/platform/installation";
import { diagnose } from "./index";

async function finding(check) {
  const { status, message } = (await diagnose()).find((found) => found.check === check);
  return `${status}: ${message}`;
}

test.each([
  ["PORT", "80a", /^failed.*PORT: must be a port number/],
  ["MILBENCH_HOST", "0.0.0.0:3000", /^failed.*MILBENCH_HOST/],
  ["MILBENCH_TRUSTED_PROXIES", "10.0.0.0/8", /^failed.*MILBENCH_TRUSTED_PROXIES/],
  ["NODE_EXTRA_CA_CERTS", "package.json", /^failed.*NODE_EXTRA_CA_CERTS/],
  ["MILBENCH_PUBLIC_ULR", "x", /^failed.*mean MILBENCH_PUBLIC_URL/],
  ["MILBENCH_DATABASE_URL", "x", /^failed.*mean DATABASE_URL/],
  ["MILBENC_SECRET", "x", /^failed.*mean MILBENCH_SECRET/],
  ["MILBENCH_PORT", "8080", /^failed.*mean PORT/],
  ["MILBENCH_PORT", "tcp://service:80", /^warning/],
  ["MILBENCH_COLOUR", "x", /^warning: MILBENCH_COLOUR/],
  ["MILBENCH_DEBUG", "1", /^warning/],
  ["MILBENCH_HOST", "0.0.0.0", /^warning.*TLS/],
  ["MILBENCH_DEBUG", "0", /^ok/],
])("%s=%s is %s", async (name, value, expected) => {
  enter({ MILBENCH_HOME: newFolder() });
  vi.stubEnv(name, value);
  expect(await finding("Settings")).toMatch(expected);
});

const [first, second] = rootCertificates;
test.each([
  ["notes and Windows's line ends", `# One\n${first}\n\uFEFF${second}\n`.replaceAll("\n", "\r\n"), /^ok/],
  ["a line lost", `${first}\n${second.replace(/\n.*/, "")}\n`, /^failed.*certificate 2 in .* is damaged/],
  ["its end lost", `${first}\n${second.slice(0, 300)}`, /^failed.*certificate 2 in/],
  ["no line break between two", first + second, /^failed.*certificate 1 in/],
])("a bundle of authorities with %s is judged as Node reads it", async (_, text, expected) => {
  const file = path.join(newFolder(), "authorities.pem");
  fs.writeFileSync(file, text);
  enter({ MILBENCH_HOME: newFolder() });
  vi.stubEnv("NODE_EXTRA_CA_CERTS", file);
  expect(await finding("Settings")).toMatch(expected);
});

test("the host's faults are found, and no database is made", async () => {
  const home = newFolder();
  enter({ MILBENCH_HOME: home });
  expect(await finding("Database")).toMatch(/^warning.*milbench serve/);
  expect(fs.readdirSync(home)).toEqual([]);
  fs.writeFileSync(path.join(home, "secret"), "", { mode: 0o644 });
  expect(await finding("Data folder")).toMatch(/^failed.*chmod 600/);
  vi.stubEnv("MILBENCH_HOME", path.join(home, "secret"));
  expect(await finding("Data folder")).toMatch(/^failed.*cannot be written/);
  onTestFinished(() => void vi.restoreAllMocks());
  vi.spyOn(fs.promises, "statfs").mockResolvedValue({ bavail: 10, bsize: 4096 });
  expect(await finding("Scratch folder")).toMatch(/^failed.*41 kB free/);
  vi.spyOn(fs, "existsSync").mockImplementation((file) => !/server\.js|postgres|secret/.test(file));
  expect(await finding("Program")).toMatch(/^failed.*not built/);
});

test("the database's faults are found, and an old one is not upgraded", async () => {
  const { place, server } = await storedRelease("0.1.0");
  enter(place);
  const resting = servedUrl(crypto.randomUUID());
  await onDatabase(place.DATABASE_URL, (sql) => sql`insert into servers (url) values (${resting})`);
  const before = await contentOf(place.DATABASE_URL);
  expect((await diagnose()).slice(4).map(({ check, status }) => `${check} ${status}`)).toEqual([
    ...[
      "Database ok",
      "Format warning",
      "Secret ok",
      "Workers warning",
      "Identity provider ok",
      "Model server ok",
    ],
  ]);
  expect(await contentOf(place.DATABASE_URL)).toEqual(before);
  server.fail({ with: 500 });
  expect(await finding("Model server")).toMatch(/^failed.*500/);
  vi.stubEnv("MILBENCH_SECRET", "another secret, of more than 32 characters");
  expect(await finding("Secret")).toMatch(/^failed.*not the secret/);

  await onDatabase(
    place.DATABASE_URL,
    (sql) => sql`update drizzle.__drizzle_migrations set created_at = 9e15`,
  );
  expect(await finding("Format")).toMatch(/^failed.*newer MilBench/);
  await expect(openInstallation()).rejects.toThrow("newer MilBench");
  vi.stubEnv("DATABASE_URL", new URL("postgres", place.DATABASE_URL).href);
  expect(await finding("Database")).toMatch(/^failed.*may not make tables/);
  vi.stubEnv("DATABASE_URL", `${place.DATABASE_URL}_misspelt`);
  expect(await finding("Database")).toMatch(/^failed.*Check DATABASE_URL/);
});
