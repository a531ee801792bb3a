import fs from "node:fs";
import { fakeWeights } from "./clusters";
import { jsonLines } from "./exam";

export function installStandIn(slurm) {
  fs.copyFileSync("e2e/servers/stand-in-axolotl.sh", `${slurm.binFolder}/axolotl`);
  fs.chmodSync(`${slurm.binFolder}/axolotl`, 0o755);
}

/** A base model, and a way to steer the stand-in trainer's runs on it. Its script lists the settings. */
export async function steeredBase(slurm, name, steering = "") {
  const path = await fakeWeights(slurm, name);
  function steer(settings) {
    fs.writeFileSync(`${path}.draft`, settings);
    fs.renameSync(`${path}.draft`, `${path}/stand-in`);
  }
  steer(steering);
  return { path, steer };
}

export const instructions = (count, filler = () => "") =>
  jsonLines(
    Array.from({ length: count }, (_, n) => ({
      instruction: `Describe item ${n}.`,
      output: `It is kept dry. ${filler()}`,
    })),
  );
