import fs from "node:fs";
import path from "node:path";

/** The folder itself or, if it is yet to be made, the one that it will be made in. */
export function nearestFolder(folder: string): string {
  return fs.existsSync(folder) ? folder : nearestFolder(path.dirname(folder));
}

export async function freeBytes(folder: string): Promise<number> {
  const { bavail, bsize } = await fs.promises.statfs(nearestFolder(folder));
  return bavail * bsize;
}

/** Every file below a folder, by its path from there. */
export async function filesIn(folder: string): Promise<string[]> {
  if (!fs.existsSync(folder)) return [];
  const found = await fs.promises.readdir(folder, { recursive: true, withFileTypes: true });
  return found
    .filter((entry) => entry.isFile())
    .map((entry) => path.relative(folder, path.join(entry.parentPath, entry.name)));
}

export async function folderBytes(folder: string): Promise<number> {
  const sizeOf = (name: string) => fs.statSync(path.join(folder, name), { throwIfNoEntry: false })?.size ?? 0;
  return (await filesIn(folder)).reduce((sum, name) => sum + sizeOf(name), 0);
}
