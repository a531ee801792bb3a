import fs from "node:fs";
import path from "node:path";
import { manual } from "@/e2e/support/manual";
import { scratchFolder } from "@/e2e/support/scratch";
import { seededRandom } from "@/lib/core/stats/random";

const USUAL = {
  questions: 5000,
  subjects: 50,
  turns: 20,
  documents: 20,
  instructions: 5000,
  records: 20_000,
};
const PARAGRAPHS = 50;
const TOPICS = 12;
const SYLLABLES = "ba de fi go hu ka le mi no pu ra se ti vo wu".split(" ");

export type Inputs = ReturnType<typeof writeInputs>;

/** Invented files of `scale` times the usual size, whose text differs from scale to scale. */
export function writeInputs(scale: number) {
  const size = Object.fromEntries(
    Object.entries(USUAL).map(([name, count]) => [name, count * scale]),
  ) as typeof USUAL;
  const random = seededRandom(size.questions);
  const below = (count: number) => Math.floor(random() * count);
  const word = (topic: number) =>
    [topic, below(SYLLABLES.length), below(SYLLABLES.length)].map((at) => SYLLABLES[at]).join("");
  const words = (count: number, topic = below(TOPICS)) =>
    Array.from({ length: count }, () => word(topic)).join(" ");
  const folder = scratchFolder();
  function write(name: string, count: number, line: (place: number) => string): string {
    const file = path.join(folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, `${Array.from({ length: count }, (_, place) => line(place)).join("\n")}\n`);
    return file;
  }
  const question = () =>
    [
      `Which ${words(20)}?`,
      words(3),
      words(3),
      words(3),
      words(3),
      "ABCD"[below(4)],
      `Subject ${below(size.subjects)}`,
    ].join();
  return {
    size,
    folder,
    bank: write("bank.csv", size.questions + 1, (place) =>
      place ? question() : "Question,A,B,C,D,Answer,Subject",
    ),
    instructions: write("instructions.jsonl", size.instructions, () =>
      JSON.stringify({ instruction: `Explain ${words(12)}.`, output: `${words(60)}.` }),
    ),
    documents: Array.from({ length: size.documents }, (_, place) =>
      write(`manuals/manual-${place}.txt`, 1, () => manual(PARAGRAPHS, size.documents + place)),
    ),
    message: () => `${words(40)}?`,
  };
}
