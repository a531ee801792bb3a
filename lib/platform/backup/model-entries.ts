import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { filesIn } from "@/lib/platform/disk";
import { environment } from "@/lib/platform/environment";
import { damaged, type Entry } from "./archive";

/** Conversions and digests, on the other shelves, are made again from these. */
const SHELF = "models/hub";

/** The downloaded models, which a closed network cannot fetch again. A download under way is left out. */
export async function* modelEntries(): AsyncGenerator<Entry> {
  const shelf = path.join(environment().MILBENCH_HOME, SHELF);
  for (const name of await filesIn(shelf)) {
    if (name.endsWith(".partial")) continue;
    const file = path.join(shelf, name);
    const { size } = await fs.promises.stat(file);
    yield { name: `${SHELF}/${name}`, size, content: fs.createReadStream(file, { highWaterMark: 2 ** 20 }) };
  }
}

/** Holds restored files aside until the whole backup has proved sound. */
export function stageModels() {
  const home = environment().MILBENCH_HOME;
  const stage = path.join(home, `restore.${randomBytes(4).toString("hex")}.partial`);
  return {
    async add({ name, content }: Entry) {
      const file = path.join(stage, name);
      if (!file.startsWith(path.join(stage, SHELF, path.sep))) throw damaged();
      await fs.promises.mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
      await fs.promises.writeFile(file, content, { flush: true });
    },
    async keep() {
      // A model's hidden marker says that its folder is whole, so it moves last.
      const isMarker = (name: string) => Number(path.basename(name).startsWith("."));
      for (const name of (await filesIn(stage)).sort((a, b) => isMarker(a) - isMarker(b))) {
        const target = path.join(home, name);
        if (fs.existsSync(target)) continue;
        await fs.promises.mkdir(path.dirname(target), { recursive: true });
        await fs.promises.rename(path.join(stage, name), target).catch((error) => {
          if (error.code !== "EXDEV") throw error;
          return fs.promises.copyFile(path.join(stage, name), target);
        });
      }
    },
    discard: () => fs.promises.rm(stage, { recursive: true, force: true }),
  };
}
