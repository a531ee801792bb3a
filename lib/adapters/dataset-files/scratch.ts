import { rm } from "node:fs/promises";
import { makeScratchFolder } from "@/lib/platform/scratch";

/** Temporary folders that are removed together. */
export class Scratch {
  readonly #folders: string[] = [];

  async folder(): Promise<string> {
    const folder = await makeScratchFolder();
    this.#folders.push(folder);
    return folder;
  }

  async remove(): Promise<void> {
    await Promise.all(this.#folders.splice(0).map((folder) => rm(folder, { recursive: true, force: true })));
  }
}
