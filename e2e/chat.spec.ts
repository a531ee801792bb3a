import { startModelServer } from "./servers/model-server";
import { expect, test, withPortal } from "./support/portal";

const NAMES = Array.from({ length: 10 }, (_, place) => `model-${place}`);
const counting = (count) => Array.from({ length: count }, (_, place) => `step ${place}`).join(" ");
const RICH = [
  "**Bold** <img src=x onerror=alert(1)> ![chart](http://images.invalid/a.png) [run](javascript:alert(1))",
  "| Unit | Size |\n| --- | ---: |\n| Squad | 9 |",
  "```js\nconst x = 1;\n```",
].join("\n\n");

const portal = withPortal();
let server;

function reply(prompt, model) {
  const asked = prompt.split("[user]\n").at(-1);
  if (asked.startsWith("Count")) return `${counting(asked.startsWith("Count far") ? 600 : 45)} end`;
  return asked.startsWith("Format") ? RICH : `Answer ${"abcdefghij"[NAMES.indexOf(model)]}.`;
}

test.beforeAll(async () => {
  server = await startModelServer({ models: NAMES, reply, tokenMs: 25 });
  const admin = await portal.restAs("admin");
  const { id: serverId } = await admin.post("/servers", { url: server.url });
  for (const name of NAMES) await admin.post("/models", { name, replicas: [{ serverId, servedName: name }] });
});
test.afterAll(() => server.close());

const card = (page, name, turn = 1) =>
  page.getByRole("region", { name: `Message ${turn}` }).getByRole("article", { name });

async function start(page, names, blind = false) {
  await page.goto("/chat");
  for (const name of names) await page.getByRole("checkbox", { name: `${name} Running` }).check();
  if (blind) await page.getByLabel("Blind").check();
  await page.getByRole("button", { name: "Start the conversation" }).click();
}

async function send(page, text) {
  await page.getByLabel("Your message").fill(text);
  await page.getByLabel("Your message").press("Enter");
}

test("ten models stream together, through a failure, a reload and a stop", async ({ page }) => {
  await portal.signInAs(page, "tester");
  await expect(page.getByRole("link", { name: /Chat with models/ })).toBeVisible();
  await start(page, NAMES);
  await send(page, "Count far");
  const cards = page.getByRole("article");
  for (const step of ["step 2 ", "step 12 "]) await expect(cards.filter({ hasText: step })).toHaveCount(10);
  for (const name of NAMES) await expect(card(page, name)).toBeInViewport();
  await page.reload();
  await expect(cards.filter({ hasText: counting(40) })).toHaveCount(10);

  await card(page, "model-0").getByRole("button", { name: "Stop this reply" }).click();
  await expect.poll(() => server.requests.abandoned).toBe(1);
  await expect(card(page, "model-1")).toHaveAttribute("aria-busy", "true");
  await page.getByRole("button", { name: "Stop all" }).click();
  await expect.poll(() => server.requests.abandoned).toBe(10);
  await expect(cards.filter({ hasText: "Stopped." })).toHaveCount(10);

  server.fail({ with: "stream-error", times: 1, when: () => true });
  await send(page, "Count again");
  const second = page.getByRole("region", { name: "Message 2" }).getByRole("article");
  await expect(second.filter({ hasText: `${counting(45)} end` })).toHaveCount(9);
  await second.filter({ hasText: "server failed" }).getByRole("button", { name: "Retry" }).click();
  await expect(second.filter({ hasText: `${counting(45)} end` })).toHaveCount(10);
  await expect(second.filter({ hasText: /s to first token · \d+\stok\/s/ })).toHaveCount(10);
});

test("a blind vote reveals the names, and reaches the ratings and a trainer", async ({ page, newPage }) => {
  await portal.signInAs(page, "tester");
  await start(page, ["model-1", "model-2"], true);
  await send(page, "Who are you?");
  await expect(page.getByText("Voted turns are shared with trainers")).toBeVisible();
  await page.reload();
  expect(await page.content()).not.toMatch(/model-\d/);
  await page
    .getByRole("article")
    .filter({ hasText: "Answer c." })
    .getByRole("button", { name: "Best" })
    .click();
  await expect(card(page, "model-2").getByLabel("Voted best")).toBeVisible();

  const other = await newPage();
  await portal.signInAs(other, "evaluator", "trainer");
  await other.goto("/chat/ratings");
  await expect(other.getByRole("row", { name: /model-2/ })).toHaveText("model-2Too few votes1000");
  await other.getByRole("link", { name: "Preference data" }).click();
  await other.getByRole("button", { name: "Make the dataset" }).click();
  const file = await other.getByRole("link", { name: "Download" }).getAttribute("href");
  expect(await other.evaluate(async (url) => (await fetch(url)).json(), file)).toMatchObject({
    chosen: "Answer c.",
  });
});

test("Markdown renders without HTML, images or scripts, and is private until shared", async ({
  page,
  newPage,
}) => {
  await portal.signInAs(page, "tester");
  await page.goto("/chat/prompt-sets");
  await page.getByRole("button", { name: "New prompt set" }).click();
  await page.getByLabel("Name").fill("Standard");
  await page.getByLabel("Prompts").fill("Format this\nWho are you?");
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByRole("button", { name: "Replay" }).click();
  await page.getByRole("checkbox", { name: "model-0" }).check();
  await page.getByRole("button", { name: "Ask these models" }).click();
  await expect(card(page, "model-0", 2)).toContainText("Answer a.");
  const rich = card(page, "model-0");
  await expect(rich.getByRole("cell", { name: "Squad" })).toBeVisible();
  await expect(rich.locator("pre")).toHaveText("const x = 1;");
  await expect(rich).toContainText("<img src=x");
  await expect(rich.locator("img, a")).toHaveCount(0);

  const other = await newPage();
  await portal.signInAs(other, "tester");
  await other.goto(page.url());
  await expect(other.getByRole("article")).toHaveCount(0);
  await page.getByRole("button", { name: "Share" }).click();
  await page.getByRole("button", { name: "Share for reading" }).click();
  await other.goto(await page.getByLabel("Link").inputValue());
  await expect(card(other, "model-0", 2)).toContainText("Answer a.");
  await expect(other.getByLabel("Your message")).toHaveCount(0);
  await page.getByRole("button", { name: "Stop sharing" }).click();
  await expect(other.getByRole("heading", { name: "This conversation is closed" })).toBeVisible();
});

test("a long conversation opens with its latest messages, and the list sorts", async ({ page }) => {
  const rest = await portal.restFor((await portal.signInAs(page, "tester")).email);
  const modelIds = (await rest.get("/chat-models")).slice(0, 2).map(({ id }) => id);
  const { id } = await rest.post("/conversations", { modelIds });
  for (let turn = 1; turn <= 60; turn++)
    await rest.post(`/conversations/${id}/turns`, { text: `Ask ${turn}` });
  await rest.post(`/conversations/${id}/stop`, {});
  await rest.post("/conversations", { modelIds });

  await page.goto("/chat");
  const firstRow = page.getByRole("row").nth(1);
  await expect(firstRow).toContainText("New conversation");
  await page.getByRole("link", { name: "Title" }).click();
  await expect(firstRow).toContainText("Ask 1");

  const sent = await (await page.goto(`/chat/${id}`)).text();
  expect([sent.includes("Ask 60"), sent.includes("Ask 20")]).toEqual([true, false]);
  const message = (number) => page.getByRole("region", { name: `Message ${number}`, exact: true });
  await expect(message(60)).toBeInViewport();
  await expect(page.getByText("31 earlier messages not shown")).toBeVisible();
  await send(page, "Ask 61");
  await expect(message(61)).toContainText("Answer a.");
  await page.getByRole("button", { name: "Show all" }).press("Enter");
  await expect(message(32)).toBeFocused();
  await expect(message(32)).toBeInViewport();
  await expect(message(20)).toContainText("Ask 20");
  await expect(page.getByRole("article")).toHaveCount(122);
});
