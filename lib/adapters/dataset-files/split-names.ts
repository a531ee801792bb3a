const SPLIT_OF_WORD: Record<string, string> = {
  auxiliary_train: "auxiliary_train",
  training: "train",
  train: "train",
  validation: "validation",
  valid: "validation",
  val: "validation",
  dev: "dev",
  testing: "test",
  test: "test",
  evaluation: "test",
  eval: "test",
};
const WORDS = Object.keys(SPLIT_OF_WORD).join("|");
const SPLIT_FOLDER = new RegExp(`^(?:${WORDS})$`);
const SPLIT_WORD = new RegExp(`(?<![a-z])(?:${WORDS})(?![a-z])`, "g");
const SHARD = /^(?<split>\w+)-\d{5}-of-\d{5}/;

export interface NameParts {
  split: string | undefined;
  /** The folders above the file, less those that only name a split or say "data". */
  folder: string;
  /** The file's name, less its split, shard number and extension: for MMLU, the subject. */
  stem: string;
}

/** What a file's path says of it, in lower case. A folder's word for the split outranks the file's. */
export function nameParts(path: string): NameParts {
  const folders = path.toLowerCase().split("/");
  const name = (folders.pop() ?? "").replace(/\.\w+(?:\.gz)?$/, "");
  const splitFolder = folders.findLast((folder) => SPLIT_FOLDER.test(folder));
  const folder = folders.filter((other) => other !== splitFolder && other !== "data").join("/");
  const word = [...name.matchAll(SPLIT_WORD)].at(-1);
  const shardOf = SHARD.exec(name)?.groups?.split;
  if (shardOf && !splitFolder) {
    return { split: SPLIT_FOLDER.test(shardOf) ? SPLIT_OF_WORD[shardOf] : shardOf, folder, stem: "" };
  }
  const rest = word ? name.slice(0, word.index) + name.slice(word.index + word[0].length) : name;
  const stem = rest.replace(/-\d+-of-\d+.*|(?<![a-z\d])\d+$/, "").replace(/^[-_. ]+|[-_. ]+$/g, "");
  return { split: SPLIT_OF_WORD[splitFolder ?? word?.[0] ?? ""], folder, stem };
}

/** The splits asked for, under the names they were asked by. */
export function wantedSplits<T>(splits: Map<string, T>, wanted: string[] | undefined): Map<string, T> {
  if (!wanted) return splits;
  const validation = ["validation", "val", "valid"];
  // ARC calls its validation split dev; MMLU has both.
  const standIns = wanted.includes("dev") ? validation : [...validation, "dev"];
  return new Map(
    wanted.flatMap((name) => {
      const found = [name, ...(validation.includes(name) ? standIns : [])].find((other) => splits.has(other));
      return found === undefined ? [] : [[name, splits.get(found) as T]];
    }),
  );
}
