import { logCrashes } from "@/lib/platform/log";
import { work } from "./cli/work";

logCrashes();
await work();
process.exit(0);
