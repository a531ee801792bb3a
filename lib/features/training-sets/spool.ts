import { randomUUID } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

/** Lines on this worker's disk, read back in any order. The file has no name, so a crash leaves nothing. */
export function openSpool() {
  const name = path.join(os.tmpdir(), `milbench-${randomUUID()}`);
  const file = fs.openSync(name, "wx+", 0o600);
  fs.unlinkSync(name);
  const offsets = [0];
  return {
    add(line: string): void {
      const bytes = Buffer.from(line);
      fs.writeFileSync(file, bytes);
      offsets.push((offsets.at(-1) as number) + bytes.length);
    },
    read(id: number): string {
      const [from, to] = [offsets[id], offsets[id + 1]] as [number, number];
      const bytes = Buffer.allocUnsafe(to - from);
      fs.readSync(file, bytes, 0, bytes.length, from);
      return bytes.toString();
    },
    close: () => fs.closeSync(file),
  };
}

export type Spool = ReturnType<typeof openSpool>;
