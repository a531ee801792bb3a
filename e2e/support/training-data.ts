import { Readable } from "node:stream";
import { attend } from "./evaluating";
import { jsonLines } from "./exam";
import { newName } from "./importing";

export async function buildSet(trainer, sources, settings = {}) {
  const { id } = await trainer.trainingSets.build({
    name: newName(),
    sources,
    validationPercent: 0,
    ...settings,
  });
  await attend(id);
  const set = await trainer.trainingSets.get({ id });
  if (!set.report) throw new Error(set.progress.message);
  return { ...set, data: { type: "set", id } };
}

/** Imports rows and builds a training set of them. `trainer` is from `apiAs`. */
export async function setOfRows(trainer, rows, settings = {}) {
  const name = newName();
  const content = { size: null, bytes: Readable.from([Buffer.from(jsonLines(rows))]) };
  const file = await trainer.trainingSets.upload({ name: "rows.jsonl", content });
  const source = { kind: "upload", fileIds: [file.id] };
  await attend((await trainer.trainingSets.importData({ name, source })).id);
  return buildSet(trainer, [{ type: "dataset", name }], settings);
}
