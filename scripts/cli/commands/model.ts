import { existsSync } from "node:fs";
import path from "node:path";
import { type Command, Option } from "commander";
import { Refusal } from "@/lib/core/errors";
import { describeProfile } from "@/lib/core/inference/describe-profile";
import type { ModelSummary } from "@/lib/features/models/schemas";
import type { Api } from "@/lib/router";
import { examples } from "@/scripts/cli/examples";
import { repeated } from "@/scripts/cli/flags";
import { print, printJson, printTable } from "@/scripts/cli/output";
import { type Session, withApi } from "@/scripts/cli/session";
import { findServer } from "./server";

interface Flags {
  url?: string[];
  local?: boolean;
  name?: string;
  kind?: ModelSummary["kind"];
  parent?: string;
  json?: boolean;
}

async function findModel(api: Api, wanted: string): Promise<ModelSummary> {
  const key = wanted.trim().toLowerCase();
  const model = (await api.models.list()).find(({ id, name }) => id === key || name.toLowerCase() === key);
  if (model) return model;
  throw new Refusal(
    "not_found",
    `There is no model "${wanted}". \`milbench model list\` shows those there are.`,
  );
}

/** Waits for the model's job, if it has one, and prints what the probe found. */
async function showFindings(api: Api, session: Session, started: ModelSummary, { json }: Flags) {
  if (started.job) await (await import("@/scripts/cli/see-through")).finishJob(api, session, started.job.id);
  const model = started.job ? await api.models.get({ id: started.id }) : started;
  if (model.status !== "ready") process.exitCode = 1;
  if (json) return printJson(model);
  const problems = model.replicas.flatMap(({ url, problem }) => (problem ? `${url}: ${problem}` : []));
  const answered = model.status === "ready" || model.status === "degraded";
  const findings = answered && model.profile ? describeProfile(model.profile) : [];
  print([`${model.name}: ${model.status}`, ...findings, ...problems].join("\n  "));
}

async function add(api: Api, model: string, { url: urls = [], name, kind, parent }: Flags) {
  const details = { name, kind, parentId: parent && (await findModel(api, parent)).id };
  if (urls.length === 0) {
    return api.models.addBuiltIn({ ...details, local: existsSync(model) ? path.resolve(model) : model });
  }
  const servers = await Promise.all(urls.map((url) => findServer(api, url)));
  return api.models.add({
    ...details,
    replicas: servers.map(({ id }) => ({ serverId: id, servedName: model })),
  });
}

async function list(api: Api, { json }: Flags) {
  const models = await api.models.list();
  if (json) return printJson(models);
  const rows = models.map(({ name, kind, status, cleared, hosting, cluster, urls }) => [
    name,
    kind,
    status,
    cleared ? "cleared" : "not cleared",
    hosting === "built-in" ? "the built-in runner" : (cluster ?? urls.join(", ")),
  ]);
  printTable(["Name", "Kind", "Last probe", "Close-hold", "Runs on"], rows);
}

export function addModelCommands(program: Command): void {
  const command = program
    .command("model")
    .description("add, list and probe models")
    .addHelpText("after", examples("model add llama-3-8b --url http://gpu-1:8000"));

  command
    .command("add <model>")
    .description("probe a model and add it")
    .option(
      "--url <url>",
      "a registered server that serves it under this name; repeat for replicas",
      repeated,
    )
    .option("--local", "run it on the built-in runner: it is a Hugging Face name, a folder or a GGUF file")
    .option("--name <name>", "its name on leaderboards")
    .addOption(
      new Option("--kind <kind>", "fine-tuned if it has a parent, else base").choices(["base", "fine-tuned"]),
    )
    .option("--parent <name>", "the model that it was trained from")
    .option("--json", "print one JSON document")
    .addHelpText(
      "after",
      "\nExamples:\n  milbench model add llama-3-8b --url http://gpu-1:8000 --url http://gpu-2:8000\n" +
        "  milbench model add --local HuggingFaceTB/SmolLM2-135M-Instruct",
    )
    .action((model, flags: Flags) => {
      if (!flags.url === !flags.local)
        throw new Refusal("invalid", "Say where it runs: either --url URL or --local.");
      return withApi(async (api, session) => showFindings(api, session, await add(api, model, flags), flags));
    });

  command
    .command("list")
    .description("list the models in use")
    .option("--json", "print one JSON document")
    .addHelpText("after", "\nExample:\n  milbench model list --json")
    .action((flags) => withApi((api) => list(api, flags)));

  command
    .command("probe <name>")
    .description("find what a model's servers can do now; exits 1 unless all of them serve it")
    .option("--json", "print one JSON document")
    .addHelpText("after", "\nExample:\n  milbench model probe llama-3-8b")
    .action((name, flags) =>
      withApi(async (api, session) => {
        const { id } = await findModel(api, name);
        return showFindings(api, session, await api.models.probe({ id }), flags);
      }),
    );
}
