import { work } from "./cli/work";

await work();
process.exit(0);
