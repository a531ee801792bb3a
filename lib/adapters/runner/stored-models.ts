import fs from "node:fs";
import path from "node:path";
import { filesIn, folderBytes } from "@/lib/platform/disk";
import { shortHash, storePath } from "./model-store";

const foldersIn = (folder: string) =>
  fs.existsSync(folder)
    ? fs
        .readdirSync(folder, { withFileTypes: true })
        .flatMap((entry) => (entry.isDirectory() ? entry.name : []))
    : [];

async function describe(id: string, name: string, folders: string[]) {
  const sizes = await Promise.all(folders.map(folderBytes));
  async function remove() {
    // The marker of a whole download goes first, in case the rest is cut off.
    for (const folder of folders) await fs.promises.rm(path.join(folder, ".revision"), { force: true });
    for (const folder of folders) await fs.promises.rm(folder, { recursive: true, force: true });
  }
  return { id, name, bytes: sizes.reduce((sum, size) => sum + size), remove };
}

/** Each download with its conversion, and each conversion of a folder elsewhere on the host. */
export async function listStoredModels() {
  const downloads = foldersIn(storePath("hub"))
    .flatMap((owner) => foldersIn(storePath("hub", owner)).map((name) => `${owner}/${name}`))
    .map((name) => ({ name, id: shortHash(fs.realpathSync(storePath("hub", name))) }));
  const others = foldersIn(storePath("converted")).filter(
    (id) => !id.endsWith(".lock") && !downloads.some((download) => download.id === id),
  );
  return Promise.all([
    ...downloads.map(({ id, name }) =>
      describe(id, name, [storePath("hub", name), storePath("converted", id)]),
    ),
    ...others.map(async (id) => {
      const [file = id] = await filesIn(storePath("converted", id));
      return describe(id, `${path.basename(file)} (converted)`, [storePath("converted", id)]);
    }),
  ]);
}
