import { createReadStream, createWriteStream, existsSync } from "node:fs";
import { mkdir, rename } from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { withFileLock } from "@/lib/adapters/hub";
import { filesIn } from "@/lib/platform/disk";
import { carriedPath } from "@/lib/platform/program";
import { storePath } from "./model-store";

/**
 * Whether the store has these files of a Hub model. A model that an offline bundle carries is copied in
 * first, so that it is backed up and outlasts the bundle.
 */
export async function holdsModel(name: string, needed: string[], signal?: AbortSignal): Promise<boolean> {
  const [stored, carried] = [storePath("hub", name), carriedPath("models", "hub", name)];
  const holds = (folder: string) => needed.every((file) => existsSync(path.join(folder, file)));
  if (holds(stored)) return true;
  if (!holds(carried)) return false;
  await withFileLock(path.join(stored, "carried"), { signal }, async (signal) => {
    if (holds(stored)) return;
    // The files that show the copy to be whole come last.
    const others = (await filesIn(carried)).filter((file) => !needed.includes(file));
    for (const file of [...others, ...needed]) {
      const target = path.join(stored, file);
      await mkdir(path.dirname(target), { recursive: true });
      const draft = createWriteStream(`${target}.partial`, { flush: true });
      await pipeline(createReadStream(path.join(carried, file)), draft, { signal });
      await rename(draft.path, target);
    }
  });
  return true;
}
