import { Refusal } from "@/lib/core/errors";
import { startMarker } from "@/lib/core/slurm/header";
import {
  readSacct,
  readSqueue,
  SACCT_FIELDS,
  type Sighting,
  SQUEUE_FIELDS,
} from "@/lib/core/slurm/read-states";
import { sh } from "@/lib/core/slurm/shell";
import { LinkFailure, type SshTarget } from "@/lib/platform/ssh";
import { lastLines, run } from "./commands";
import { writeFile } from "./files";

export interface JobPlace {
  name: string;
  folder: string;
}

/** An account's own defaults could filter jobs out of a listing, or out of a cancellation. */
const PLAIN_SLURM = `unset \${!SQUEUE_@} \${!SACCT_@} \${!SCANCEL_@}; export SLURM_TIME_FORMAT=%s`;
/** After these, the controller may or may not have done as it was asked. */
export const CONTROLLER_AWAY =
  /Unable to contact|timed out|temporarily|Zero Bytes|Connection (refused|reset)/i;
const EXIT = { refused: 3, cancelled: 4 };

export const slurmIsAway = (complaint: string) =>
  new LinkFailure("unreachable", lastLines(complaint), "The cluster's Slurm controller does not answer.");

/** The command goes on if the link drops, and holds the job's lock until it has finished. */
const underLock = ({ name, folder }: JobPlace) => `${PLAIN_SLURM}
trap '' HUP PIPE
${sh`set -e; (umask 077; mkdir -p ${folder}); cd ${folder}; name=${name}`}
exec 9>"$name.lock"; flock -w 45 9`;

// Slurm has no idempotency key, so every trace of an earlier try is looked for. A request that was
// refused leaves a record too, and squeue can exit 0 after an error.
const submission = (job: JobPlace) => `${underLock(job)}
for saved in "$name.id" ${sh`${startMarker(job.name)}`}; do if [ -s "$saved" ]; then cat "$saved"; exit; fi; done
[ ! -e "$name.cancelled" ] || exit ${EXIT.cancelled}
listed=$(squeue --me -h -t all -n "$name" -o '%i %r' 2>&1) && [[ $listed != *error:* ]] || { echo "$listed" >&2; exit 1; }
id=$(awk '$1 ~ /^[0-9]+$/ && $2 != "BadConstraints" { print $1; exit }' <<<"$listed")
[ -n "$id" ] || id=$(sacct -nPX --name "$name" -S now-7days -o JobID,State,NodeList 2>/dev/null |
  awk -F'|' '!($2 == "FAILED" && $3 == "None assigned") { print $1; exit }')
[ -n "$id" ] || id=$(sbatch --parsable --job-name "$name" "$name.sbatch" 9>&-) || exit ${EXIT.refused}
echo "$id" >"$name.id.new"; mv "$name.id.new" "$name.id"; echo "$id"`;

/** Gives the id of the one job of this name, submitting it if no earlier call did. */
export async function submitOnce(
  target: SshTarget,
  job: JobPlace & { script: string },
  signal?: AbortSignal,
) {
  // As a file, because sbatch would queue a script that a dropped link had cut short.
  await writeFile(target, `${job.folder}/${job.name}.sbatch`, job.script, { signal });
  const { code, stdout, stderr } = await run(target, submission(job), { signal, timeoutMs: 120_000 });
  const id = /^(\d+)(;.*)?$/m.exec(stdout)?.[1];
  if (code === 0 && id) return id;
  if (code === EXIT.cancelled)
    throw new Refusal("conflict", "The job was cancelled before it was submitted.");
  if (code === EXIT.refused && !CONTROLLER_AWAY.test(stderr)) {
    throw new Refusal(
      "invalid",
      `Slurm refused the job: ${lastLines(stderr.replaceAll("sbatch: error: ", ""))}`,
    );
  }
  if (/flock: |command not found/.test(stderr)) {
    throw new Refusal("conflict", "The cluster cannot take jobs. An administrator can test it to see why.");
  }
  throw slurmIsAway(stderr);
}

/** By name, which works when the id was lost and cannot hit another job after ids have wrapped round. */
export async function cancelByName(target: SshTarget, job: JobPlace): Promise<void> {
  const bar = `(\n${underLock(job)}\n: >"$name.cancelled"\n) 2>/dev/null`;
  // A full disk must not keep a job running.
  const script = `${bar}\n${PLAIN_SLURM}\n${sh`scancel --user "$(id -un)" --name ${job.name}`}`;
  const { code, stderr } = await run(target, script, { timeoutMs: 120_000 });
  if (code !== 0 || CONTROLLER_AWAY.test(stderr)) throw slurmIsAway(stderr);
}

export interface WatchedJob {
  name: string;
  slurmId: string | null;
}

/** What Slurm knows of these jobs, by name. Those that it has forgotten are left out. */
export async function readStates(target: SshTarget, jobs: WatchedJob[]): Promise<Map<string, Sighting>> {
  const found = new Map<string, Sighting>();
  const note = (sightings: Sighting[]) => {
    for (const seen of sightings) {
      const job = jobs.find(({ name }) => name === seen.name);
      const isOurs = job?.slurmId ? job.slurmId === seen.slurmId : seen.status.reason !== "BadConstraints";
      if (job && isOurs) found.set(job.name, seen);
    }
  };
  const names = jobs.map(({ name }) => name).join(",");
  const queue = await run(
    target,
    `${PLAIN_SLURM}\n${sh`squeue --me -h -t all -n ${names} -O ${SQUEUE_FIELDS}`}`,
  );
  if (queue.code !== 0 || CONTROLLER_AWAY.test(queue.stderr)) throw slurmIsAway(queue.stderr);
  note(readSqueue(queue.stdout));

  const lost = jobs.flatMap(({ name, slurmId }) => (slurmId && !found.has(name) ? slurmId : []));
  if (lost.length > 0) {
    // It fails where there is no accounting, which leaves them unknown.
    const asking = sh`sacct -nPX -j ${lost.join(",")} -o ${SACCT_FIELDS}`;
    note(readSacct((await run(target, `${PLAIN_SLURM}\n${asking}`)).stdout));
  }
  return found;
}
