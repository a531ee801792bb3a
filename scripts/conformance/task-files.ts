// Loads every task file of an installed lm-evaluation-harness that needs no Python and uses only
// supported metrics, and prints how many load and why the rest do not.
// Usage: tsx scripts/conformance/task-files.ts PYTHON
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { z } from "zod";
import { Refusal } from "@/lib/core/errors";
import { parseTaskFile } from "@/lib/core/harness/task-file";

const TARGET = 0.95;
const METRICS = ["acc", "acc_norm", "acc_bytes", "exact_match", "f1", "mcc", "perplexity"];

// The harness's own loader decides which files count, so that a fault in ours cannot shrink the total.
const LIST_TASKS = `
import json, pathlib, importlib.metadata, lm_eval.tasks
from lm_eval.tasks._yaml_loader import load_yaml
import yaml

def uses_python(path, hidden=frozenset()):
    nodes = {key.value: value for key, value in yaml.compose(path.read_text(), yaml.CSafeLoader).value}
    if any("!function" in yaml.serialize(node) for key, node in nodes.items() if key not in hidden):
        return True
    include = nodes.get("include")
    included = [] if include is None else include.value if isinstance(include.value, list) else [include]
    return any(uses_python(path.parent / node.value, hidden | set(nodes)) for node in included)

tasks = []
for path in sorted(pathlib.Path(lm_eval.tasks.__file__).parent.rglob("*.yaml")):
    try:
        config = load_yaml(path, resolve_func=False)
    except Exception:
        continue
    if not isinstance(config.get("task"), str) or "group" in config or "class" in config:
        continue
    default = ["word_perplexity"] if config.get("output_type") == "loglikelihood_rolling" else []
    metrics = [str(entry.get("metric")) for entry in config.get("metric_list") or []] or default
    tasks.append({"file": path.as_posix(), "python": uses_python(path), "metrics": metrics})
print(json.dumps({"version": importlib.metadata.version("lm_eval"), "tasks": tasks}))
`;

const listing = z.object({
  version: z.string(),
  tasks: z.array(z.object({ file: z.string(), python: z.boolean(), metrics: z.array(z.string()) })),
});

function refusalOf(file: string): string | null {
  const read = (path: string) => readFileSync(path, "utf8");
  try {
    parseTaskFile(read(file), { file, readInclude: read });
    return null;
  } catch (error) {
    if (error instanceof Refusal) return error.message.replace(/^.*?, line \d+: /, "");
    throw error;
  }
}

const [python] = process.argv.slice(2);
if (!python) {
  console.error("Give the path of a Python that has lm-eval installed, such as .venv/bin/python.");
  process.exit(2);
}
const output = execFileSync(python, ["-c", LIST_TASKS], { encoding: "utf8", maxBuffer: 2 ** 28 });
const { version, tasks } = listing.parse(JSON.parse(output));
const pythonFree = tasks.filter((task) => !task.python);
const counted = pythonFree.filter((task) => task.metrics.every((metric) => METRICS.includes(metric)));
const filesByReason = new Map<string, string[]>();
for (const { file } of counted) {
  const reason = refusalOf(file);
  if (reason) filesByReason.set(reason, [...(filesByReason.get(reason) ?? []), file]);
}
const loaded = counted.length - [...filesByReason.values()].flat().length;
const share = loaded / counted.length;

console.log(`lm-eval ${version}: ${tasks.length} task files, ${pythonFree.length} without Python.`);
console.log(`${loaded} of the ${counted.length} with supported metrics load (${(share * 100).toFixed(1)}%).`);
for (const [reason, files] of [...filesByReason].sort((a, b) => b[1].length - a[1].length)) {
  console.log(
    `${String(files.length).padStart(5)}  ${reason}\n       such as ${files[0]?.split("/tasks/").at(-1)}`,
  );
}
process.exitCode = share >= TARGET ? 0 : 1;
