import { Refusal } from "@/lib/core/errors";

/** A zip without the 64-bit extension holds no more. */
const MAX_BYTES = 2 ** 32 - 2 ** 24;

export interface ZippedFile {
  name: string;
  /** Batches of text. */
  content: AsyncIterable<string[]> | string[][];
}

/** A zip that is made as it is read. */
export async function* zipOf(files: AsyncIterable<ZippedFile>): AsyncGenerator<Uint8Array> {
  const { Zip, ZipDeflate } = await import("fflate");
  const made: Uint8Array[] = [];
  const zip = new Zip((error, bytes) => {
    if (error) throw error;
    made.push(bytes);
  });
  let size = 0;
  for await (const { name, content } of files) {
    const file = new ZipDeflate(name, { level: 1 });
    zip.add(file);
    for await (const texts of content) {
      const bytes = Buffer.from(texts.join(""));
      size += bytes.length;
      if (size > MAX_BYTES)
        throw new Refusal("too_large", "An export holds at most 4 GB. Ask for fewer examples.");
      file.push(bytes);
      if (!Array.isArray(content)) yield* made.splice(0);
    }
    file.push(new Uint8Array(), true);
  }
  zip.end();
  yield* made;
}
