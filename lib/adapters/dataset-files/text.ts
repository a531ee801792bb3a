import { isAscii } from "node:buffer";
import { readBytes } from "./bytes";
import { LIMITS } from "./limits";
import { badFile, tooLarge } from "./refusals";
import type { DataFile } from "./source";

type Decode = (bytes?: Buffer) => string;

async function decoderFor(sample: Buffer): Promise<Decode> {
  const utf8 = new TextDecoder("utf-8", { fatal: true });
  const isUtf8 = !sample.subarray(0, 8).includes(0) && decodes(sample);
  if (isUtf8) return (bytes) => utf8.decode(bytes, { stream: bytes !== undefined });
  const [{ default: chardet }, { default: iconv }] = await Promise.all([
    import("chardet"),
    import("iconv-lite"),
  ]);
  // Windows-1252 is Latin-1 plus the quotes and dashes that may come later in the file.
  const decoder = iconv.getDecoder(
    `${chardet.detect(sample)}`.replace("ISO-8859-1", "windows-1252") as "utf8",
  );
  return (bytes) => (bytes ? decoder.write(bytes) : (decoder.end() ?? ""));
}

function decodes(sample: Buffer): boolean {
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(sample, { stream: true });
    return true;
  } catch {
    return false;
  }
}

/** The file's text in pieces, without a byte-order mark. The first piece that is not ASCII sets the encoding. */
export async function* readText(file: DataFile): AsyncGenerator<string> {
  let decode: Decode | undefined;
  const text = async (bytes?: Buffer): Promise<string> => {
    try {
      if (!bytes) return decode?.() ?? "";
      if (!decode && isAscii(bytes) && !bytes.subarray(0, 8).includes(0)) return bytes.toString("latin1");
      decode ??= await decoderFor(bytes);
      return decode(bytes);
    } catch (error) {
      throw badFile(file, "is cut short, or mixes text encodings. Save it again as UTF-8.", error);
    }
  };
  for await (const bytes of readBytes(file)) yield await text(bytes);
  yield await text();
}

export async function readWholeText(
  file: DataFile,
  limit = LIMITS.document,
  fix = "Split it into several files.",
): Promise<string> {
  let whole = "";
  for await (const text of readText(file)) {
    whole += text;
    if (whole.length > limit) throw tooLarge(file.name, limit, fix);
  }
  return whole;
}
