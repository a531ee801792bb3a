import type { Command } from "commander";
import { Refusal } from "@/lib/core/errors";
import type { ServerSummary } from "@/lib/features/models/schemas";
import type { Api } from "@/lib/router";
import { examples } from "@/scripts/cli/examples";
import { printJson, printTable, say } from "@/scripts/cli/output";
import { withApi } from "@/scripts/cli/session";

type Flags = { json?: boolean; replaceKey?: boolean; withdraw?: boolean };

export async function findServer(api: Api, typed: string): Promise<ServerSummary> {
  const { normalizeServerUrl } = await import("@/lib/adapters/inference");
  const url = normalizeServerUrl(typed);
  const server = (await api.servers.list()).find((known) => known.url === url);
  if (server) return server;
  throw new Refusal("not_found", `${url} is not registered. Add it with \`milbench server add ${url}\`.`);
}

async function add(api: Api, url: string, { json, replaceKey }: Flags) {
  const apiKey = process.env.MILBENCH_API_KEY;
  if (replaceKey) {
    if (apiKey === undefined)
      throw new Refusal("invalid", "Set MILBENCH_API_KEY to the new key, or to nothing for none.");
    const server = await api.servers.update({ id: (await findServer(api, url)).id, apiKey });
    return json ? printJson(server) : say(`${apiKey ? "Replaced" : "Removed"} the key of ${server.url}.`);
  }
  const server = await api.servers.add({ url, apiKey });
  if (json) return printJson(server);
  say(`Registered ${server.url}. Add a model with \`milbench model add NAME --url ${server.url}\`.`);
  if (server.offered.length > 0)
    printTable(
      ["It serves"],
      server.offered.map((name) => [name]),
    );
}

async function list(api: Api, { json }: Flags) {
  const servers = await api.servers.list();
  if (json) return printJson(servers);
  const rows = servers.map(({ url, hasKey, clearance, request, models }) => [
    url,
    hasKey ? "stored" : "none",
    request ? `awaits ${request.kind}` : clearance ? "cleared" : "not cleared",
    models.map(({ name }) => name).join(", "),
  ]);
  printTable(["URL", "Key", "Close-hold", "Models"], rows);
}

async function clear(api: Api, typed: string, { json, withdraw }: Flags) {
  const { id, url } = await findServer(api, typed);
  const server = await (withdraw ? api.servers.withdrawClearance({ id }) : api.servers.clear({ id, url }));
  if (json) return printJson(server);
  say(withdraw ? `${url} is not cleared.` : `Cleared ${url}, on your word that it keeps no logs.`);
}

export function addServerCommands(program: Command): void {
  const server = program
    .command("server")
    .description("register, list and clear model servers")
    .addHelpText("after", examples("server add http://gpu-1:8000"));

  server
    .command("add <url>")
    .description("check that a server answers, and register it; its key, if any, is MILBENCH_API_KEY")
    .option("--replace-key", "replace the key of a server that is registered already")
    .option("--json", "print one JSON document")
    .addHelpText("after", "\nExample:\n  milbench server add http://gpu-1:8000")
    .action((url, flags) => withApi((api) => add(api, url, flags)));

  server
    .command("list")
    .description("list servers, with their clearance and models")
    .option("--json", "print one JSON document")
    .addHelpText("after", "\nExample:\n  milbench server list --json")
    .action((flags) => withApi((api) => list(api, flags)));

  server
    .command("clear <url>")
    .description("clear a server for close-hold questions, recording that it keeps no logs")
    .option("--withdraw", "withdraw its clearance instead")
    .option("--json", "print one JSON document")
    .addHelpText("after", "\nExample:\n  milbench server clear http://gpu-1:8000")
    .action((url, flags) => withApi((api) => clear(api, url, flags)));
}
