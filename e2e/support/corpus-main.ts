// Stores a JSON list of documents as a corpus, in the installation that the environment names:
//   tsx e2e/support/corpus-main.ts FILE NAME
import { readFileSync } from "node:fs";
import { openInstallation } from "@/lib/platform/installation";
import { addCorpus } from "./corpus";

const installation = await openInstallation();
await addCorpus(JSON.parse(readFileSync(process.argv[2], "utf8")), process.argv[3]);
await installation.close();
process.exit();
