import { create, remove, update } from "./change-board";
import { choices } from "./choices";
import { allResults, get, list } from "./view-board";

export { findBoard } from "./audience";

export const operations = { list, get, allResults, choices, create, update, remove };
