import { writeFileSync } from "node:fs";
import path from "node:path";
import { startModelServer } from "./servers/model-server";
import { expectAccessible } from "./support/accessibility";
import { jsonLines } from "./support/exam";
import { expect, test, withPortal } from "./support/portal";
import { scratchFolder } from "./support/scratch";
import { chatRow, shortExam } from "./support/short-exam";

let server;
const portal = withPortal();
test.afterAll(() => server?.close());

const folder = scratchFolder();
function written(name, text) {
  writeFileSync(path.join(folder, name), text);
  return path.join(folder, name);
}

const field = (page, name) => page.getByLabel(name, { exact: true });
const button = (page, name) => page.getByRole("button", { name, exact: true });

let board;
let model;
test.beforeAll(async () => {
  const { rows, csv } = shortExam();
  const admin = await portal.restAs("admin");
  await admin.post("/clusters", { name: "Far", access: "none", workFolder: "/scratch/mb", gpuMemoryGb: 24 });
  const data = written(
    "rows.jsonl",
    jsonLines([...rows, chatRow("Describe fog."), chatRow("Describe mud.")]),
  );
  await portal.cli("training-set", "import", data, "--name", "rows");
  await portal.cli("training-set", "build", "--name", "camp", "--dataset", "rows", "--validation", "0");
  await portal.cli("dataset", "import", written("exam.csv", csv), "--name", "camp-exam");
  server = await startModelServer({ models: ["tuned"] });
  await portal.cli("eval", "--url", server.url, "--model", "tuned", "--task", "camp-exam", "--shots", "0");
  [model] = await admin.get("/models");
  const settings = { name: "Camp", tasks: ["camp-exam"], modelIds: [model.id], roles: ["trainer"] };
  board = await (await portal.restAs("evaluator")).post("/boards", settings);
});

test("the form refuses what would fail on the cluster, and cleans a set that a later task overlaps", async ({
  page,
}) => {
  await portal.signInAs(page, "trainer");
  await page.goto("/admin/training/new");
  await expect(button(page, "Download bundle")).toBeEnabled();
  await field(page, "Preset").selectOption("Paper v2");
  await expect(page.getByRole("group", { name: "Stage 2" })).toContainText("This is unlikely to fit");
  await field(page, "Preset").selectOption("LoRA");
  await field(page, "GPUs per node").fill("4");
  await expect(page.getByText("64 rows")).toBeVisible();

  await field(page, "Further Axolotl settings").fill("weight_decya: 0.01");
  await expect(field(page, "Further Axolotl settings")).toHaveAccessibleDescription(
    /Did you mean "weight_decay"/,
  );
  await field(page, "Board").selectOption("Camp");
  await expect(page.getByText("The new model will get no score on camp-exam.")).toBeVisible();
  await field(page, "Data").selectOption("camp");
  await expect(
    page.getByText('stops 40 rows of "camp" for quoting questions of close-hold data'),
  ).toBeVisible();
  await expectAccessible(page);

  await field(page, "Further Axolotl settings").fill("weight_decay: 0.01");
  await field(page, "Model name").fill("camp-lora");
  await button(page, "Download bundle").click();
  await expect(field(page, "Data")).toHaveAccessibleDescription(/Train on a cleaned set/);
  await button(page, "Use a cleaned set").click();
  await expect(field(page, "Data").locator("option:checked")).toHaveText("camp (cleaned)");
  await expect(page.getByText("No row quotes an evaluation question that is stored here.")).toBeVisible();
  await expect(field(page, "Data")).not.toHaveAttribute("aria-invalid");
  await expect(page.locator("pre").first()).toContainText("weight_decay: 0.01");
  await expect(page.locator("pre").last()).toContainText("#SBATCH --gres=gpu:4");
  await field(page, "Nodes").fill("2");
  await expect(field(page, "Nodes")).toHaveAccessibleDescription(/allows at most 1 node/);
  await field(page, "Nodes").fill("1");
  await button(page, "Download bundle").click();
  await expect(page.getByRole("heading", { level: 1, name: "camp-lora" })).toBeVisible();
});

test("a set that an administrator declares marks the model's score on the board and in its report", async ({
  page,
}) => {
  await portal.signInAs(page, "admin", "trainer");
  await page.goto(`/models/${model.id}`);
  await expect(async () => {
    await button(page, "Declare training sets").click();
    await page.getByRole("checkbox", { name: "camp", exact: true }).check({ timeout: 1000 });
  }).toPass();
  await button(page, "Save").click();
  await expect(page.getByText(/42 rows · SHA-256 \w+ · declared by/)).toBeVisible();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expectAccessible(page);
  await expect(async () => {
    await page.goto(`/boards/${board.id}`);
    await expect(button(page, "Contaminated").first()).toBeVisible({ timeout: 1000 });
  }).toPass();
  await page.goto(`/boards/${board.id}/report`);
  await expect(page.getByText("tuned was trained on some of these questions")).toBeVisible();
});
