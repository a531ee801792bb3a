import { readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import { Refusal } from "@/lib/core/errors";
import { figure } from "@/lib/core/text/numbers";
import { LIMITS } from "./limits";
import { unreachable } from "./refusals";

/** Hidden files, macOS's copies of attributes and Office's lock files. */
export const CLUTTER = /^(?:\.|__MACOSX$|~\$)/;

/** What is at `path` once links are followed, which must be inside `confineTo` if that is given. */
export function inspect(path: string, name: string, confineTo: string | undefined): Stats {
  try {
    const way = confineTo === undefined ? "" : relative(realpathSync(confineTo), realpathSync(path));
    if (way.split(sep)[0] === ".." || isAbsolute(way)) {
      throw new Refusal("invalid", `${name} leads outside the upload. Put the file itself in its place.`);
    }
    const stats = statSync(path);
    if (stats.isFile() || stats.isDirectory()) return stats;
    throw new Refusal("invalid", `${name} is a pipe or a device. Save its content to a file first.`);
  } catch (error) {
    throw unreachable(name, error);
  }
}

/** Every file under `root`, as a path from it with forward slashes. Links are followed. */
export function listFolder(root: string, confineTo: string | undefined, depth = Infinity): string[] {
  const paths: string[] = [];
  let entries = 0;
  const walk = (prefix: string, above: string[]): void => {
    const folder = realpathSync(join(root, prefix));
    if (above.includes(folder) || above.length >= depth) return;
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (CLUTTER.test(entry.name)) continue;
      if (++entries > LIMITS.files) {
        const most = figure(LIMITS.files);
        throw new Refusal("too_large", `The folder holds over ${most} files. Name the dataset's own folder.`);
      }
      const name = prefix + entry.name;
      const kind = entry.isSymbolicLink() ? inspect(join(root, name), name, confineTo) : entry;
      if (kind.isDirectory()) walk(`${name}/`, [...above, folder]);
      else if (kind.isFile()) paths.push(name);
    }
  };
  try {
    walk("", []);
  } catch (error) {
    throw unreachable(root, error);
  }
  return paths.sort();
}
