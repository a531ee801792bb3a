import { startHubServer } from "./servers/hub-server";
import { startModelServer } from "./servers/model-server";
import { expect, test, withPortal } from "./support/portal";
import { tinyLlama } from "./tiny-llama";

const KEY = "sk-kept-secret";
const NAME = "Doctrine <b>7B</b>";
let hub;
let first;
let twin;
let other;
let proposed;

const portal = withPortal(async () => {
  const files = tinyLlama({ config: { max_position_embeddings: 2048 } });
  hub = await startHubServer({
    repositories: { "models/acme/tiny": { files }, "models/HuggingFaceTB/SmolLM2-135M-Instruct": { files } },
  });
  return { HF_ENDPOINT: hub.url };
});

test.beforeAll(async () => {
  const serving = (letter, more) =>
    startModelServer({ models: ["small", "doctrine-7b"], answer: () => letter, ...more });
  [first, twin, other, proposed] = await Promise.all([
    serving("A", { apiKey: KEY }),
    serving("A"),
    serving("B"),
    serving("C"),
  ]);
});

test.afterAll(() => Promise.all([hub, first, twin, other, proposed].map((server) => server.close())));

const press = (within, name) => within.getByRole("button", { name, exact: true }).click();
const rowOf = (page, { url }) => page.getByRole("row").filter({ hasText: url });

test("an empty portal downloads and evaluates a model in one click", async ({ page }) => {
  await portal.signInAs(page, "admin", "evaluator");
  await page.goto("/models");
  await press(page, "Try SmolLM2-135M-Instruct");
  await page.waitForURL(/\/evaluations\/[\da-f-]{36}$/);
  await expect(page.getByText("SmolLM2-135M-Instruct").first()).toBeVisible();
  await expect(page.getByText("Completed").first()).toBeVisible({ timeout: 60_000 });
});

test("an administrator corrects a wrong URL and key, then picks a model", async ({ page }) => {
  const gone = await startModelServer();
  await gone.close();
  await portal.signInAs(page, "admin");
  await page.goto("/servers");
  await press(page, "Register a server");
  await page.getByLabel("URL").fill(gone.url);
  await page.getByLabel("API key").fill("sk-wrong");
  await press(page, "Connect");
  await expect(page.getByLabel("URL")).toHaveAccessibleDescription(new RegExp(String(gone.port)));

  await page.getByLabel("URL").fill(`${first.url}/v1`);
  await press(page, "Connect");
  await expect(page.getByLabel("API key")).toHaveAccessibleDescription(/refused the API key/);

  await page.getByLabel("API key").fill(KEY);
  await press(page, "Connect");
  await page.getByLabel("Model on the server").selectOption("doctrine-7b");
  await page.getByLabel("Name", { exact: true }).fill(NAME);
  await press(page, "Probe and add");
  await expect(page.getByRole("heading", { name: NAME })).toBeVisible();
  await expect(page.getByText("The context holds 32,768 tokens.")).toBeVisible();

  await page.goto("/servers");
  await expect(rowOf(page, first)).toContainText("Key stored");
  expect((await page.content()) + portal.log()).not.toContain(KEY);
});

test("a replica must have the same weights, and a probe shows one that fails", async ({ page }) => {
  for (const { url } of [twin, other]) await portal.cli("server", "add", url);
  await portal.signInAs(page, "admin");
  await page.goto("/models");
  await page.getByRole("link", { name: NAME }).click();
  await press(page, "Add a replica");
  async function add({ url }) {
    await page.getByLabel("Server", { exact: true }).selectOption({ label: url });
    await expect(page.getByLabel("Model on the server")).toHaveValue("doctrine-7b");
    await press(page, "Probe and add");
  }
  await add(other);
  await expect(page.getByText(/with different probabilities/)).toBeVisible();
  await add(twin);
  const replicas = page.getByRole("list", { name: "Replicas" }).getByRole("listitem");
  await expect(replicas).toHaveCount(2);

  twin.fail({ with: 401 });
  await press(page, "Probe again");
  await expect(replicas.filter({ hasText: twin.url })).toContainText("needs an API key");
  expect(await portal.run(["model", "probe", NAME])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("needs an API key"),
  });
  twin.heal();
  expect(JSON.parse(await portal.cli("model", "probe", NAME, "--json")).status).toBe("ready");
});

test("an evaluator proposes a server and asks for clearance, and one click grants each", async ({
  page,
  newPage,
}) => {
  const admin = await newPage();
  await portal.signInAs(admin, "admin");
  const { email } = await portal.signInAs(page, "evaluator");
  await page.goto("/servers");
  await press(page, "Propose a server");
  await page.getByLabel("URL").fill(proposed.url);
  await page.getByLabel("Note").fill("The school's own GPU");
  await press(page, "Send proposal");
  await expect(rowOf(page, proposed)).toContainText("Awaiting approval");

  await admin.goto("/");
  await expect(admin.getByRole("list", { name: "Waiting requests" })).toContainText(`${email} proposes`);
  expect(proposed.requests.all).toBe(0);
  await press(admin, "Approve");
  await expect(admin.getByLabel("Model on the server")).toHaveValue("small");

  await page.reload();
  await press(rowOf(page, proposed), "Ask for clearance");
  await expect(rowOf(page, proposed)).toContainText("Clearance requested");
  await admin.goto("/");
  await press(admin, "Clear: it keeps no logs");
  await expect(admin.getByRole("list", { name: "Waiting requests" })).toBeHidden();

  await admin.goto("/servers");
  await press(rowOf(admin, proposed), "Withdraw clearance");
  await press(admin, "Withdraw it");
  await expect(rowOf(admin, proposed)).toContainText("Not cleared");
});

test("an administrator adds a built-in model by name, but not by path, and removes it", async ({ page }) => {
  await portal.signInAs(page, "admin");
  await page.goto("/models");
  await press(page, "Add from Hugging Face");
  await page.getByLabel("Hugging Face name").fill(portal.home);
  await press(page, "Download");
  await expect(page.getByLabel("Hugging Face name")).toHaveAccessibleDescription(
    /only from the command line/,
  );
  await page.getByLabel("Hugging Face name").fill("acme/tiny");
  await press(page, "Download");
  await expect(page.getByText(/Served by the built-in runner/)).toBeVisible({ timeout: 60_000 });

  await press(page, "Remove");
  await press(page, "Remove the model");
  await expect(page.getByRole("link", { name: NAME })).toBeVisible();
  await expect(page.getByRole("link", { name: "tiny" })).toBeHidden();
});

test("a tester sees a model, but not where it runs", async ({ page }) => {
  await portal.signInAs(page, "tester");
  await page.goto("/models");
  await page.getByRole("link", { name: NAME }).click();
  await expect(page.getByText(/Served by vLLM/)).toBeVisible();
  await page.reload();
  expect(await page.content()).not.toContain(first.url);
  await expect(page.getByRole("button", { name: "Probe again" })).toBeHidden();
});
