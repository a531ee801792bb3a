import { readFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { Refusal } from "@/lib/core/errors";
import { decodeText } from "@/lib/core/text/decode";
import { environment } from "@/lib/platform/environment";

const SHORTEST = 12;

async function ask(questions: string[]): Promise<string[]> {
  if (!process.stdin.isTTY)
    throw new Refusal("invalid", "Give the passphrase in MILBENCH_PASSPHRASE, or with --passphrase-file.");
  // With no output, nothing that is typed is shown.
  const terminal = createInterface({ input: process.stdin, terminal: true, historySize: 0 });
  const lines = terminal[Symbol.asyncIterator]();
  const answers: string[] = [];
  for (const question of questions) {
    process.stderr.write(question);
    const { done, value } = await lines.next();
    process.stderr.write("\n");
    if (done) throw new Refusal("invalid", "No passphrase was given.");
    answers.push(value);
  }
  terminal.close();
  return answers;
}

async function firstLineOf(file: string): Promise<string> {
  const bytes = await readFile(file).catch((cause) => {
    throw new Refusal("invalid", `The passphrase file ${file} cannot be read (${cause.code}).`, { cause });
  });
  return (await text(decodeText(file, [bytes]))).split(/\r?\n/)[0] ?? "";
}

/** A new one is typed twice, because a slip would lose the backup. */
export async function readPassphrase(file: string | undefined, isNew: boolean): Promise<string> {
  const given = file ? await firstLineOf(file) : environment().MILBENCH_PASSPHRASE;
  const [passphrase = "", again = passphrase] =
    given === undefined ? await ask(isNew ? ["Passphrase: ", "Once more: "] : ["Passphrase: "]) : [given];
  if (again !== passphrase) throw new Refusal("invalid", "The two passphrases differ. Try again.");
  if (isNew && passphrase.length < SHORTEST)
    throw new Refusal(
      "invalid",
      `Use a passphrase of at least ${SHORTEST} characters: it guards every key and question.`,
    );
  return passphrase;
}
