import fs from "node:fs";
import { build } from "esbuild";
import type { SlurmCluster } from "@/e2e/servers/slurm-cluster";
import type { ClusterInput } from "@/lib/features/clusters/schemas";
import type { Api } from "@/lib/router";

/** Puts the test model server where the cluster's user can run it, and gives the command that does. */
export async function installTestServer(slurm: SlurmCluster): Promise<string> {
  const outfile = `${slurm.binFolder}/served-model.mjs`;
  const node = `${slurm.binFolder}/node`;
  if (!fs.existsSync(outfile)) {
    await build({
      entryPoints: ["e2e/servers/served-model-main.ts"],
      outfile,
      bundle: true,
      format: "esm",
      platform: "node",
    });
    // Node may be installed under a home folder that only root can enter.
    if (process.execPath.startsWith("/usr/")) fs.symlinkSync(process.execPath, node);
    else fs.copyFileSync(process.execPath, node);
  }
  return `exec ${node} ${outfile}`;
}

export const testClusterDefinition = ({ host, port, user, workFolder }: SlurmCluster) => ({
  name: "Test cluster",
  host,
  port,
  user,
  workFolder,
  maxHours: 1,
  maxServingHours: 1,
  pollSeconds: 0.2,
});

/** Registers it with its key authorised and its fingerprint confirmed. It serves the test model server. */
export async function registerTestCluster(
  api: Api,
  slurm: SlurmCluster,
  changes: Partial<ClusterInput> = {},
) {
  const serveCommand = await installTestServer(slurm);
  const { id, publicKey } = await api.clusters.add({
    ...testClusterDefinition(slurm),
    serveCommand,
    ...changes,
  });
  slurm.authorize(publicKey ?? "");
  return api.clusters.confirm({ id, fingerprint: await slurm.fingerprint() });
}

/** The same through an administrator's REST client. */
export function registerOverRest(admin, slurm, changes = {}) {
  const clusters = {
    add: (input) => admin.post("/clusters", input),
    confirm: ({ id, ...input }) => admin.post(`/clusters/${id}/confirm`, input),
  };
  return registerTestCluster({ clusters }, slurm, changes);
}

/** A folder that passes for a model's. `server` holds options for the test server that serves it. */
export async function fakeWeights(slurm: SlurmCluster, name: string, server?: object): Promise<string> {
  const folder = `${slurm.folder}/models/${name}`;
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(`${folder}/config.json`, "{}");
  fs.writeFileSync(`${folder}/model.safetensors`, name);
  if (server) fs.writeFileSync(`${folder}/test-server.json`, JSON.stringify(server));
  return folder;
}
