import { type Command, Option } from "commander";
import { PROFILES } from "@/lib/core/corpus/document";
import { examples } from "@/scripts/cli/examples";
import { wholeNumber } from "@/scripts/cli/flags";

const load = () => import("@/scripts/cli/corpora");

export function addCorpusCommands(program: Command): void {
  const corpus = program
    .command("corpus")
    .description("build, search and export corpora of publications")
    .addHelpText("after", examples("corpus add publications/ --name doctrine"));
  corpus
    .command("add")
    .description("read new and changed documents into a corpus, which is made if need be")
    .argument("[paths...]", "PDF, Word, HTML, Markdown or text files, folders, zips or URLs")
    .requiredOption("--name <name>", "the corpus")
    .option("--urls <file>", "a list of URLs, one a line")
    .addOption(
      new Option("--profile <name>", "how to clean; a change reads every document again").choices(PROFILES),
    )
    .option("--ocr", "read pages that have no text from their pictures")
    .option("--no-ocr", "stop doing so")
    .option("--json", "print the result as JSON")
    .addHelpText("after", "\nExample:\n  milbench corpus add publications/ --name doctrine")
    .action(async (paths, flags) => (await import("@/scripts/cli/add-to-corpus")).addToCorpus(paths, flags));
  corpus
    .command("export")
    .description("print the ready documents as JSON Lines")
    .addHelpText("after", examples("corpus export doctrine > doctrine.jsonl"))
    .argument("<name>")
    .action(async (name) => (await load()).exportCorpus(name));
  corpus
    .command("list")
    .description("list the corpora, or the documents of one")
    .addHelpText("after", examples("corpus list doctrine"))
    .argument("[name]")
    .option("--json", "print the list as JSON")
    .action(async (name, flags) => (await load())[name ? "listDocuments" : "listCorpora"](flags, name));
  corpus
    .command("search")
    .description("find the passages that best match some words or a question")
    .addHelpText("after", examples("corpus search doctrine hand receipt --limit 3"))
    .argument("<name>")
    .argument("<words...>")
    .option("--limit <n>", "the most passages to show", wholeNumber(1), 5)
    .option("--json", "print the passages as JSON")
    .action(async (name, words, flags) => (await load()).searchCorpus(name, words.join(" "), flags));
  const decisions = {
    use: "use documents that are held back, superseded or duplicates",
    exclude: "leave documents out",
    undo: "take back `use` or `exclude`",
  } as const;
  for (const [decision, description] of Object.entries(decisions)) {
    corpus
      .command(decision)
      .description(description)
      .addHelpText("after", examples(`corpus ${decision} doctrine fm-3-0.pdf`))
      .argument("<name>")
      .argument("<files...>", "as `corpus list NAME` names them")
      .action(async (name, files) => (await load()).decide(name, files, decision as keyof typeof decisions));
  }
  corpus
    .command("reserve")
    .description("keep documents for evaluation and out of training sets, and list those kept")
    .argument("<name>")
    .argument("[files...]", "without any, documents are drawn until a share is reserved")
    .option("--percent <n>", "that share (default: 10)", wholeNumber(1))
    .option("--undo", "give these files back to training")
    .option("--json", "print the reserved documents as JSON")
    .addHelpText("after", "\nExample:\n  milbench corpus reserve doctrine")
    .action(async (name, files, flags) =>
      (await import("@/scripts/cli/reserve-documents")).reserveDocuments(name, files, flags),
    );
  corpus
    .command("allow-site")
    .description("let corpora fetch documents from a site (administrators)")
    .addHelpText("after", examples("corpus allow-site https://example.org"))
    .argument("<site>", "such as https://example.org")
    .action(async (site) => (await load()).allowSite(site));
}
