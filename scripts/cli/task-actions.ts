import fs from "node:fs";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import yauzl from "yauzl";
import { Refusal } from "@/lib/core/errors";
import { renameTask } from "@/lib/core/harness/rename-task";
import { nameIn, parseTaskFile } from "@/lib/core/harness/task-file";
import type { TaskSummary } from "@/lib/features/tasks/schemas";
import { readTaskText } from "@/lib/platform/task-text";
import type { Api } from "@/lib/router";
import { bytesOf, print, printJson, printTable, say } from "./output";
import { finishJob } from "./see-through";
import { withApi } from "./session";

interface Flags {
  json?: boolean;
  name?: string;
  public?: boolean;
  shots?: number;
}

function needOf({ problem, data, wanted }: TaskSummary): string {
  if (problem) return `does not load: ${problem}`;
  return { ready: "ready", hub: "downloads on first use", missing: `needs the dataset "${wanted?.name}"` }[
    data
  ];
}

export const listTasks = ({ json }: Flags) =>
  withApi(async (api) => {
    const tasks = await api.tasks.list();
    if (json) return printJson(tasks);
    printTable(
      ["Name", "Title", "Rows", "Shots", "Data"],
      tasks.map((task) => [
        task.name,
        task.title ?? (task.kind === "group" ? `Group of ${task.members.length}` : ""),
        String(task.rows ?? ""),
        String(task.shots ?? ""),
        `${needOf(task)}${task.closeHold ? ", close-hold" : ""}${task.generated ? ", generated" : ""}`,
      ]),
    );
  });

export const showTask = (name: string, { json }: Flags) =>
  withApi(async (api) => {
    const task = await api.tasks.get({ name });
    const source = task.mayRead ? (await api.tasks.source({ name })).source : null;
    const question = task.mayRead ? (await api.tasks.preview({ name })).question : null;
    if (json) return printJson({ ...task, source, question });
    const parts = [
      `${name}: ${needOf(task)}`,
      source?.trimEnd() ?? "You may not see its source and questions.",
      task.members.length > 0 && `Tasks: ${task.members.join(", ")}`,
      question && `First prompt:\n${question.prompt}\n\nKey: ${question.targets.join(" or ")}`,
    ];
    print(parts.filter(Boolean).join("\n\n").replaceAll("\r\n", "\n"));
    if (task.versions.length === 0) return;
    print();
    printTable(
      ["Version", "Made", "Runs", "Changed"],
      task.versions.map((it) => [
        String(it.number),
        it.createdAt.slice(0, 10),
        String(it.runs),
        it.changes.join(", "),
      ]),
    );
  });

/** A remote portal cannot read this machine's files, so it gets the one file, with its includes merged. */
async function sendTask(api: Api, file: string, flags: Flags) {
  if (flags.public)
    throw new Refusal("invalid", "A remote portal gets no data files. Use `milbench dataset import`.");
  const loaded = parseTaskFile(readTaskText(file), { file, readInclude: readTaskText });
  const name = flags.name ?? nameIn(loaded);
  const source = flags.name ? renameTask(loaded.source, name) : loaded.source;
  const own = (await api.tasks.list()).some((task) => task.name === name && task.mayChange);
  await (own ? api.tasks.update({ name, source }) : api.tasks.create({ source }));
  return { name, stored: [name] };
}

export function addTask(given: string, flags: Flags) {
  const file = path.resolve(given);
  if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) {
    throw new Refusal("invalid", `There is no task file at ${file}.`);
  }
  return withApi(async (api, { remote }) => {
    const { name, stored } = await (remote
      ? sendTask(api, file, flags)
      : api.tasks.addFile({ file, name: flags.name, public: flags.public }));
    const task = await api.tasks.get({ name });
    if (flags.json) return printJson({ ...task, stored });
    const members = stored.length > 1 ? ` and ${stored.length - 1} of its members` : "";
    say(`Stored ${name}${members}: ${needOf(task)}${task.closeHold ? ", close-hold" : ""}.`);
  });
}

/** The questions may be close-hold. */
const privateFile = (file: string) => fs.createWriteStream(file, { mode: 0o600 });

async function unzip(archive: string, folder: string): Promise<string[]> {
  const zip = await yauzl.openPromise(archive);
  const files: string[] = [];
  for await (const entry of zip.eachEntry()) {
    const file = path.join(folder, path.basename(entry.fileName));
    await pipeline(await zip.openReadStreamPromise(entry), privateFile(file));
    files.push(file);
  }
  return files;
}

export const exportTask = (name: string, folder: string, { shots, json }: Flags) =>
  withApi(async (api, session) => {
    const { jobId } = await api.tasks.download({ name });
    if (jobId) await finishJob(api, session, jobId);
    const content = bytesOf(await api.tasks.export({ name, shots }));
    fs.mkdirSync(folder, { recursive: true });
    const archive = path.join(folder, `.export-${process.pid}.zip`);
    try {
      await pipeline(content, privateFile(archive));
      const files = await unzip(archive, path.resolve(folder));
      if (json) printJson({ name, files });
      else say(`Wrote ${files.length} files to ${folder}. Each YAML file's first line says how to run it.`);
    } finally {
      fs.rmSync(archive, { force: true });
    }
  });

export const deleteTask = (name: string, { json }: Flags) =>
  withApi(async (api) => {
    const deleted = await api.tasks.delete({ name });
    if (json) printJson(deleted);
    else say(`Deleted ${name}. Its results and its data stay.`);
  });
