import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { findObstacle } from "./dead-ends";
import { batchHeader } from "./header";
import { readPartition, readSacct, readSqueue } from "./read-states";
import { renderScript } from "./render-script";
import { LLAMA_CPP_COMMAND, VLLM_COMMAND } from "./serve-commands";
import { readAddress, servingFailure } from "./serving-script";
import { checkRequest, clusterSettings, weightsReference } from "./settings";
import { sh } from "./shell";
import { phaseOf, UNSEEN, withoutNodes } from "./states";

const bash = (script, env = {}) =>
  execFileSync("bash", [], { input: script, encoding: "utf8", env: { ...process.env, ...env } });
const settings = (changes = {}) => clusterSettings.parse({ workFolder: "/work/", ...changes });
const request = { name: "mb-a-1", folder: "/work/a", nodes: 2, gpusPerNode: 4, minutes: 90 };
const directives = (changes, asked = {}) =>
  batchHeader(settings(changes), { ...request, ...asked }).match(/(?<=^#SBATCH ).*/gm);

test("bash reads back any quoted text as it was", () => {
  const unit = fc.constantFrom(..." \n\t'\"\\$`!*?~#;&|<>(){}[]=a-é");
  const texts = fc.sample(fc.string({ unit }), 500);
  expect(bash(sh`printf '%s\\0' ${texts}`).split("\0").slice(0, -1)).toEqual(texts);
});

test("a template's values are quoted, and one that is not, or is missing, is an error", () => {
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is bash
  const template = 'a=({{ words | sh }}); echo "${#a[@]}" "${a[1]}"';
  expect(bash(renderScript(template, { words: ["x y", "$(id)"] }))).toBe("2 $(id)\n");
  expect(() => renderScript("echo {{ name }}", { name: "x" })).toThrow("needs the sh");
  expect(() => renderScript("echo {{ name | sh }}", {})).toThrow("undefined");
});

test("each GPU syntax asks for the same GPUs, and a job without any names none", () => {
  expect(directives({ gpuType: "a100" })).toContain("--gres=gpu:a100:4");
  expect(directives({ gpuSyntax: "gpus-per-node" })).toContain("--gpus-per-node=4");
  expect(directives({ gpuSyntax: "gpus" })).toContain("--gpus=8");
  expect(directives({}, { gpusPerNode: 0 }).join()).not.toContain("gpu");
});

test("directives are taken as administrators paste them, but cannot take over a job's name or log", () => {
  const pasted = {
    account: "army",
    qos: "long",
    extraDirectives: "#SBATCH --constraint=a100\r\n\r\n --exclusive\r\n--time-min=5",
  };
  expect(directives(pasted)).toEqual(
    expect.arrayContaining([
      "--account=army",
      "--qos=long",
      "--constraint=a100",
      "--exclusive",
      "--time-min=5",
    ]),
  );
  for (const line of ["--job-name=x", "-o log", "#SBATCH -t5", "--exclusive --array 1-4", "module load x"]) {
    expect(() => settings({ extraDirectives: line }), line).toThrow();
  }
  expect(() => directives({}, { folder: "/a\nrm x" })).toThrow("Not fit");
});

test("a job whose folder is missing stops, and the wrapper goes before a tool", () => {
  const header = (folder) =>
    batchHeader(settings({ wrapper: "echo 'in a' box", preamble: "cd /; : $UNSET" }), { ...request, folder });
  expect(() => bash(`exec 2>&-\n${header("/no/such/folder")}\necho ran`)).toThrow();
  const folder = bash("mktemp -d").trim();
  const output = bash(
    `${header(null)}\n"\${WRAP[@]}" tool "$PWD" $HF_HUB_OFFLINE $DO_NOT_TRACK; rm -r "$PWD"`,
    { SLURM_SUBMIT_DIR: folder },
  );
  expect(output).toBe(`in a box tool ${folder} 1 1\n`);
});

test("weights are a plain path or Hub name, never an option, shell code or a way out of a folder", () => {
  expect(weightsReference.parse(" /models/v1.0/ ")).toBe("/models/v1.0");
  expect(weightsReference.parse("mistralai/Mistral-7B-v0.1")).toBe("mistralai/Mistral-7B-v0.1");
  for (const text of [
    "--trust-remote-code",
    "/a b",
    "/a/../b",
    "../a",
    "a/..",
    "~/a",
    "/a;id",
    "$(id)",
    "/a\n/b",
    "a/b/c",
    "",
  ]) {
    expect(weightsReference.safeParse(text).success, text).toBe(false);
  }
});

test("a request that Slurm would leave pending for good is refused", () => {
  const limits = settings({ maxNodes: 2, maxHours: 2 });
  expect(() => checkRequest(limits, request)).not.toThrow();
  for (const more of [{ nodes: 3 }, { gpusPerNode: 5 }, { minutes: 121 }]) {
    expect(() => checkRequest(limits, { ...request, ...more })).toThrow("at most");
  }
});

test("squeue's wait status is decoded, and a waiting job has no times", () => {
  const [failed, killed, waiting] = readSqueue(
    "5|a|FAILED|0|768|n1|1798873113|1798873120|NonZeroExitCode|\n6|b|FAILED|0|9|n1|N/A|N/A|JobLaunchFailure|\n7|c|PENDING|1|0|n/a|1798873113|1798876713|BeginTime|\n",
  ).map(({ status }) => status);
  expect(failed).toMatchObject({
    phase: "ended",
    exitCode: 3,
    signal: 0,
    startedAt: "2027-01-02T06:58:33.000Z",
  });
  expect(killed).toMatchObject({ exitCode: 0, signal: 9 });
  expect(waiting).toMatchObject({
    phase: "pending",
    restarts: 1,
    node: null,
    startedAt: null,
    exitCode: null,
  });
});

test("sacct's endings count, but not its steps or its stale jobs", () => {
  const output =
    "18|a|CANCELLED by 1001|0:0|1798873113|1798873120|n1\n18.batch|batch|FAILED|1:0|||n1\n19|b|RUNNING|0:0|1798873113|Unknown|n1\n";
  expect(readSacct(output).map(({ slurmId, status }) => [slurmId, status.state])).toEqual([
    ["18", "CANCELLED"],
  ]);
});

test("a partition's limits are read in days too, or as none", () => {
  expect(readPartition("MaxNodes=4 MaxTime=2-01:30:00 MinNodes=2 TotalNodes=9")).toEqual({
    minutes: 2970,
    fewestNodes: 2,
    nodes: 4,
  });
  expect(readPartition("MaxNodes=UNLIMITED MaxTime=UNLIMITED")).toEqual({
    minutes: Infinity,
    fewestNodes: 0,
    nodes: Infinity,
  });
});

test("a state that is not known is not an ending", () => {
  expect(["COMPLETING", "SOMETHING_NEW", "REQUEUED", "TIMEOUT"].map(phaseOf)).toEqual([
    "running",
    "running",
    "pending",
    "ended",
  ]);
});

const SHORT = "MaxNodes=UNLIMITED MaxTime=01:00:00 MinNodes=0 TotalNodes=2";
const LONG = "MaxNodes=8 MaxTime=1-00:00:00 MinNodes=4 TotalNodes=20";
const never = { cause: expect.stringContaining("never start") };

test.for([
  ["PartitionTimeLimit", 1, [SHORT], { minutes: 60 }],
  ["PartitionTimeLimit", 1, [SHORT, LONG], {}],
  ["PartitionTimeLimit", 1, [""], never],
  ["PartitionNodeLimit", 2, [SHORT], {}],
  ["PartitionNodeLimit", 3, [SHORT, LONG], never],
  ["QOSMaxWallDurationPerJobLimit", 1, [LONG], never],
  ["AssocMaxGRESPerJob", 1, [LONG], never],
  ["QOSMinGRES", 1, [LONG], never],
  ["PartitionConfig", 1, [LONG], never],
  ["PartitionConfig", 1, [SHORT, LONG], {}],
  ["PartitionConfig", 1, [SHORT], { minutes: 60 }],
  ["QOSMaxGRESPerUser", 1, [LONG], {}],
  ["AssociationTimeLimit", 1, [LONG], {}],
  ["Priority", 1, [SHORT], {}],
])("eight hours that wait for %s on %i nodes of %j", ([reason, nodes, partitions, obstacle]) => {
  const job = `JobState=PENDING Reason=${reason} TimeLimit=08:00:00 NumNodes=${nodes}-${nodes}`;
  expect(findObstacle(reason, job, partitions)).toEqual(obstacle);
  expect(findObstacle(reason, job.replace("PENDING", "RUNNING"), partitions)).toEqual({});
});

test("a job that was cut to fit is not ended for the reason that the last poll gave", () => {
  const job = "JobState=PENDING Reason=None TimeLimit=01:00:00 NumNodes=1-1";
  for (const reason of ["PartitionConfig", "PartitionTimeLimit"])
    expect(findObstacle(reason, job, [SHORT])).toEqual({});
});

test("a trainer is told no node's name, not even in a reason", () => {
  const status = { ...UNSEEN, node: "gpu-07", reason: "ReqNodeNotAvail, UnavailableNodes:gpu-[01-03]" };
  expect(withoutNodes(status)).toEqual({ ...UNSEEN, reason: "ReqNodeNotAvail" });
});

test("the vLLM command demands its key on every route, and passes each value as one argument", () => {
  const env = { MILBENCH_KEY: "secret", MILBENCH_WEIGHTS: "/m", MILBENCH_CHAT_TEMPLATE: "/m/a b.jinja" };
  const callGuard = `python3 -B - <<'PYTHON'
import asyncio, milbench_guard
async def app(*_): print("let in")
async def send(message): "status" in message and print(message["status"])
for headers in [], [(b"authorization", b"Bearer other")], [(b"authorization", b"Bearer secret")]:
    asyncio.run(milbench_guard.DemandKey(app)({"type": "http", "path": "/pause", "headers": headers}, None, send))
PYTHON`;
  const command = VLLM_COMMAND.replace("exec vllm", "printf '%s\\n'");
  const lines = bash(`cd "$(mktemp -d)"\n${command}\n${callGuard}\nrm -r "$PWD"`, env).trim().split("\n");
  expect(lines.slice(-5)).toEqual(["--chat-template", "/m/a b.jinja", "401", "401", "let in"]);
  expect(lines).not.toContain("secret");
});

test("the manual shows the command for processors as it ships", () => {
  expect(readFileSync("docs/clusters.md", "utf8")).toContain(LLAMA_CPP_COMMAND);
});

test("a job's address is checked, and its log is never quoted", () => {
  expect(readAddress("gpu-07.hpc 20001 \n")).toEqual({ node: "gpu-07.hpc", port: 20001, checksum: null });
  expect(readAddress("-oProxyCommand 1 \n")).toBeNull();
  expect(servingFailure("prompt: Zebra\ntorch.OutOfMemoryError: CUDA out of memory")).toMatch(
    /^The model does not fit/,
  );
  expect(servingFailure("prompt: Zebra")).not.toContain("Zebra");
});
