import picomatch from "picomatch";
import { parse } from "yaml";
import { z } from "zod";
import { Refusal } from "@/lib/core/errors";
import { chooseSubset, inferSplits, isDataFile, type SplitPaths } from "./infer-splits";
import { LIMITS } from "./limits";
import { tooLarge } from "./refusals";

const globs = z.union([z.string().transform((glob) => [glob]), z.array(z.string())]);
const config = z.object({
  config_name: z.coerce.string(),
  default: z.boolean().nullish(),
  data_dir: z.string().nullish(),
  data_files: z
    .union([
      globs.transform((paths) => [{ split: "train", path: paths }]),
      z.array(z.object({ split: z.coerce.string(), path: globs })),
    ])
    .nullish(),
});
const card = z.object({ configs: z.array(config).nullish() });

/** The data files that the globs name, in the order of the globs and then by name. */
export function matching(paths: string[], patterns: string[]): string[] {
  return patterns.flatMap((written) => {
    const pattern = written.replace(/^(?:\.\/)+/, "");
    if (paths.includes(pattern)) return [pattern];
    const matches = picomatch(pattern);
    return paths.filter((path) => matches(path) && isDataFile(path)).sort();
  });
}

/** The front matter of a README, parsed. */
export function frontMatter(source: string, readme: string): unknown {
  const yaml = /^\s*---\r?\n(.*?)\r?\n---/s.exec(readme)?.[1];
  if (!yaml) return undefined;
  if (yaml.length > LIMITS.yaml)
    throw tooLarge(`The YAML at the top of README.md in ${source}`, LIMITS.yaml, "Keep only its `configs`.");
  try {
    return parse(yaml, { uniqueKeys: false, logLevel: "error" });
  } catch (error) {
    throw new Refusal("invalid", `The YAML at the top of README.md in ${source} is not valid.`, {
      cause: error,
    });
  }
}

/** The splits of a Hub repository, its clone or its cache: by its card's `configs`, or else by file names. */
export function splitsByCard(
  source: string,
  cardData: unknown,
  paths: string[],
  subset?: string,
): SplitPaths {
  const parsed = card.safeParse(cardData ?? {});
  if (!parsed.success) {
    const where = parsed.error.issues[0]?.path.join(".");
    throw new Refusal(
      "invalid",
      `The card (README.md) of ${source} cannot be read at "${where}". Correct it there.`,
    );
  }
  const configs = parsed.data.configs ?? [];
  if (!configs.length) return inferSplits(source, paths, subset);
  const named = (name: string) => configs.find((other) => other.config_name === name);
  const byDefault = configs.length === 1 ? configs[0] : (configs.find((c) => c.default) ?? named("default"));
  const chosen = subset === undefined ? byDefault : named(subset);
  if (!chosen)
    throw chooseSubset(
      source,
      configs.map((other) => other.config_name),
      subset,
    );
  const folder = chosen.data_dir ? `${chosen.data_dir.replace(/^\.\/|\/$/g, "")}/` : "";
  if (!chosen.data_files)
    return inferSplits(
      source,
      paths.filter((path) => path.startsWith(folder)),
    );
  const splits = chosen.data_files.map(
    ({ split, path }) =>
      [
        split,
        matching(
          paths,
          path.map((glob) => folder + glob),
        ),
      ] as const,
  );
  return { splits: new Map(splits.filter(([, files]) => files.length)) };
}
