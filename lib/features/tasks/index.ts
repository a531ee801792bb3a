import { addTaskFile } from "./add-task-file";
import { createTask, deleteTask, updateTask } from "./change-task";
import { downloadData } from "./download-data";
import { exportTask } from "./export-task";
import { listTasks } from "./list-tasks";
import { previewDraft, previewTask } from "./preview-task";
import { getTask, readSource } from "./read-task";

export { addPassages, type Retriever } from "./add-passages";
export type { Rendering } from "./build-questions";
export { readCatalogue } from "./catalogue";
export { storedNameOf } from "./data-location";
export { downloadJob } from "./download-data";
export type { TaskGroup } from "./groups";
export { loadData } from "./load-data";
export { type PromptSet, prepareTask, type TaskVersion } from "./prepare-task";
export { type FrozenTask, resolveTasks } from "./resolve-tasks";
export { sampleTask } from "./sample-task";
export { createGuard, inSlices, unguarded } from "./slices";
export { requireFreeTaskName, storeTask } from "./store-task";
export { withPrefixes } from "./stored-questions";
export { readTaskData } from "./task-data";
export { type ReadingTask, tasksReading } from "./tasks-reading";

export const operations = {
  list: listTasks,
  get: getTask,
  source: readSource,
  preview: previewTask,
  previewDraft,
  create: createTask,
  update: updateTask,
  delete: deleteTask,
  addFile: addTaskFile,
  download: downloadData,
  export: exportTask,
};
