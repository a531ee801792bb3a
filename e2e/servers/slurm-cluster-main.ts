// A test cluster that runs until it is interrupted. As root:
//   npx tsx e2e/servers/slurm-cluster-main.ts [PUBLIC_KEY_FILE]
import { readFileSync } from "node:fs";
import { slurmMissing, startSlurmCluster } from "./slurm-cluster";

const missing = slurmMissing();
if (missing) throw new Error(`It cannot start: ${missing}.`);

const slurm = await startSlurmCluster();
for (const file of process.argv.slice(2)) slurm.authorize(readFileSync(file, "utf8"));
const { host, port, user, workFolder, binFolder, folder } = slurm;
const files = { authorizedKeys: `${folder}/authorized_keys`, slurmConf: `${folder}/slurm.conf` };
const fingerprint = await slurm.fingerprint();
console.log(JSON.stringify({ host, port, user, fingerprint, workFolder, binFolder, ...files }, null, 2));
for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => void slurm.stop().finally(() => process.exit()));
}
