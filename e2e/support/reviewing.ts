import { attend, operator } from "./evaluating";
import { sums, writeExam } from "./exam";

/** A stored public task of 40 sums that no other test shares. `spoil` changes its rows first. */
export async function reviewableTask({ spoil = (_rows) => {}, edit = (yaml) => yaml } = {}) {
  const first = 4 * Math.floor(Math.random() * 1e8);
  const rows = sums(40, 2, first);
  spoil(rows);
  const { file } = writeExam({ name: `exam-${first}`, rows, edit });
  return (await operator.tasks.addFile({ file, public: true })).name;
}

export async function rankedQueue(name, query = {}, api = operator) {
  const { jobId } = await api.review.rank({ name });
  if (jobId) await attend(jobId);
  return api.review.queue({ name, ...query });
}

/** Decides on the question at a 0-based place. */
export async function decideOn(name, index, decision, api = operator) {
  const { items, dataset } = await api.review.queue({ name, index });
  const row = { name, rowId: items[0].rowId, version: dataset.version };
  return api.review.decide({ ...row, action: "change", why: "other", ...decision });
}

export async function applyStaged(name, api = operator) {
  return api.review.apply({ name, version: (await api.review.queue({ name })).dataset.version });
}

/** Applies the staged changes, and gives the ended evaluations that rescore the task's runs. */
export async function repairAndRescore(name, api = operator) {
  const ended = [];
  for (const { id } of (await applyStaged(name, api)).evaluations) {
    await attend(id);
    ended.push(await api.evaluations.get({ id }));
  }
  return ended;
}
