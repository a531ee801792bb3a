import { writeFileSync } from "node:fs";
import { slurmMissing, startSlurmCluster } from "./servers/slurm-cluster";
import { expectAccessible } from "./support/accessibility";
import { fakeWeights, installTestServer, testClusterDefinition } from "./support/clusters";
import { expect, test, withPortal } from "./support/portal";

const missing = slurmMissing();
test.skip(Boolean(missing), missing ?? "");

let slurm;
const portal = withPortal();
test.beforeAll(async () => {
  slurm = await startSlurmCluster();
  writeFileSync(`${slurm.binFolder}/axolotl`, "#!/bin/sh\necho axolotl, version 0.21.0\n", { mode: 0o755 });
});
test.afterAll(() => slurm?.stop());

const button = (page, name) => page.getByRole("button", { name, exact: true });
const link = (page, name) => page.getByRole("link", { name, exact: true }).first();
const field = (page, label) => page.getByLabel(label, { exact: true });
const shown = (page, text) => expect(page.getByText(text, { exact: true })).toBeVisible({ timeout: 30_000 });

test("an administrator registers, confirms, tests and clears a cluster", async ({ page }) => {
  await portal.signInAs(page, "admin");
  await link(page, "Clusters").click();
  await link(page, "Register a cluster").click();
  await expect(button(page, "Register the cluster")).toBeEnabled();
  const typed = {
    Name: "Hopper",
    Host: slurm.host,
    Port: slurm.port,
    User: slurm.user,
    "Work folder": "~/work",
    "Seconds between queries": 0.2,
    "Hours of training": 1,
    "Hours of serving": 1,
    "Serving command": await installTestServer(slurm),
  };
  for (const [label, value] of Object.entries(typed)) await field(page, label).fill(String(value));
  await button(page, "Register the cluster").click();
  await expect(field(page, "Work folder")).toHaveAccessibleDescription(/full path/);
  await expectAccessible(page);
  await field(page, "Work folder").fill(slurm.workFolder);
  await button(page, "Register the cluster").click();

  await button(page, "Read its fingerprint").click();
  await expect(page.getByText(await slurm.fingerprint())).toBeVisible();
  await button(page, "It matches: confirm").click();
  await shown(page, "Not tested yet");
  await button(page, "Test connection").click();
  await shown(page, "Needs sign-in");
  slurm.authorize(await field(page, "MilBench's public key").inputValue());
  await button(page, "Test connection").click();
  await expect(page.getByRole("list", { name: "Checks" }).getByText("Passed")).toHaveCount(6);
  await button(page, "Clear for close-hold").click();
  await button(page, "Clear the cluster").click();
  await expect(button(page, "Withdraw clearance")).toBeVisible();
  await link(page, "Edit").click();
  await field(page, "Partition").fill("gpu");
  await button(page, "Save").click();
  await shown(page, "gpu");
  await expect(button(page, "Withdraw clearance")).toBeVisible();
});

test("a trainer serves a model, chats with it, and stops it", async ({ page }) => {
  await portal.signInAs(page, "trainer");
  await link(page, "Serving").click();
  await link(page, "Serve a model").click();
  await field(page, "Weights").fill(`${slurm.folder}/absent`);
  await button(page, "Serve the model").click();
  await expect(field(page, "Weights")).toHaveAccessibleDescription(/not a folder/);
  await field(page, "Weights").fill(await fakeWeights(slurm, "sentry", { reply: "Halt, who goes there?" }));
  await button(page, "Serve the model").click();
  await shown(page, "Being served");
  await expectAccessible(page);
  const servingPage = page.url();
  expect(await page.locator("main").innerText()).not.toMatch(/127\.0\.0\.1|\bn1\b/);

  await link(page, "Chat").click();
  await page.getByRole("checkbox", { name: "sentry" }).check();
  await button(page, "Start the conversation").click();
  await page.getByLabel("Your message").fill("A friend.");
  await page.getByLabel("Your message").press("Enter");
  await expect(page.getByText("Halt, who goes there?")).toBeVisible();

  await page.goto(servingPage);
  await button(page, "Stop").click();
  await button(page, "Stop serving").click();
  await shown(page, "It was stopped.");
  expect(await slurm.command("squeue", "-h")).toBe("");
  await link(page, "sentry").click();
  await shown(page, "Not being served");
  await link(page, "Serve it again").click();
  await expect(field(page, "Weights")).toHaveValue(/models\/sentry$/);
  await link(page, "Serving").click();
  await expect(page.getByRole("table", { name: "Served models" })).toContainText("Ended");
});

test("the command line does the same", async () => {
  const { name, ...definition } = testClusterDefinition(slurm);
  const file = `${slurm.folder}/hpc.yaml`;
  writeFileSync(file, JSON.stringify({ ...definition, serveCommand: await installTestServer(slurm) }));
  slurm.authorize(await portal.cli("cluster", "set", name, file));
  expect((await portal.run(["cluster", "test", name])).code).toBe(1);
  await portal.cli("cluster", "confirm", name, await portal.cli("cluster", "confirm", name));
  expect(await portal.cli("cluster", "test", name)).toContain("Axolotl 0.21.0");
  const serving = JSON.parse(
    await portal.cli("cluster", "serve", name, await fakeWeights(slurm, "brief"), "--json"),
  );
  expect(serving).toMatchObject({ status: "ready", model: { name: "brief" } });

  await portal.cli("cluster", "stop", serving.id);
  expect(await portal.cli("cluster", "served")).toMatch(/brief.*Test cluster.*ended/);
});
