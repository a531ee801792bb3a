import { cancel, remove, resume } from "./control-build";
import { addApproved, decide, drafts } from "./drafts";
import { get, list, watch } from "./read-builds";
import { start } from "./start-builds";

export { waitingDrafts } from "./drafts";
export { inheritSources } from "./inherit-sources";

export const loadBuildTaskJob = async () => (await import("./build-job")).buildJob;

export const operations = { start, list, get, watch, cancel, resume, remove, drafts, decide, addApproved };
