import { listTasks } from "./list-tasks";

export type { BuiltQuestion, Rendering } from "./build-questions";
export type { TaskGroup } from "./groups";
export { type PromptSet, prepareTask, type TaskVersion } from "./prepare-task";
export { type FrozenTask, resolveTasks } from "./resolve-tasks";
export { sampleTask } from "./sample-task";
export { requireFreeTaskName, storeTask } from "./store-task";
export { withPrefixes } from "./stored-questions";

export const operations = { list: listTasks };
