/** Folders written by `save_to_disk` in the `datasets` library. */
import { join } from "node:path";
import { z } from "zod";
import { Refusal } from "@/lib/core/errors";
import type { SplitPaths } from "./infer-splits";
import { damaged } from "./refusals";
import { readWholeText } from "./text";

const dictionary = z.object({ splits: z.array(z.string()) });
const state = z.object({
  _data_files: z.array(z.object({ filename: z.string() })),
  _split: z.string().nullish(),
});

export async function savedSplits(root: string, paths: string[]): Promise<SplitPaths> {
  const present = (name: string): string => {
    if (paths.includes(name)) return name;
    throw new Refusal(
      "invalid",
      `The saved dataset lists ${name}, which is not in its folder. Copy the whole folder.`,
    );
  };
  const manifest = async <T>(name: string, schema: z.ZodType<T>): Promise<T> => {
    const file = { path: join(/* turbopackIgnore: true */ root, present(name)), name };
    try {
      return schema.parse(JSON.parse(await readWholeText(file)));
    } catch (error) {
      throw damaged(file, "from save_to_disk", error);
    }
  };
  const split = async (prefix: string) => {
    const { _data_files: files, _split: name } = await manifest(`${prefix}state.json`, state);
    return { name, files: files.map(({ filename }) => present(prefix + filename)) };
  };
  if (!paths.includes("dataset_dict.json")) {
    const { name, files } = await split("");
    return { splits: new Map([[name && /^\w+$/.test(name) ? name : "test", files]]), unnamed: true };
  }
  const splits = new Map<string, string[]>();
  for (const name of (await manifest("dataset_dict.json", dictionary)).splits) {
    splits.set(name, (await split(`${name}/`)).files);
  }
  return { splits };
}
