import { apply } from "./apply-changes";
import { decide, undo } from "./decisions";
import { rank } from "./rank-suspects";
import { queue } from "./read-queue";

export { rankJob } from "./rank-suspects";

export const operations = { queue, rank, decide, undo, apply };
