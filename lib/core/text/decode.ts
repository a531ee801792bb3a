import { isAscii } from "node:buffer";
import { Refusal } from "@/lib/core/errors";

/** Called without bytes, it ends the text. It throws on bytes that its encoding does not have. */
type Decode = (bytes?: Buffer) => string;

/** Scores below `noise` come from a line or two of text, and within a tenth of each other are a tie. */
const SCORES = { noise: 0.05, tie: 0.9 };

/** Text in UTF-16 or UTF-32 may pass for ASCII but for these. */
const beginsWithNul = (bytes: Buffer) => bytes.subarray(0, 8).includes(0);

function utf8(): Decode {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  return (bytes) => decoder.decode(bytes, { stream: bytes !== undefined });
}

function beginsUtf8(sample: Buffer): boolean {
  try {
    utf8()(sample);
    return !beginsWithNul(sample);
  } catch {
    return false;
  }
}

async function encodingOf(piece: Buffer): Promise<string> {
  const { chardet } = await import("jschardet");
  // The detector weighs only the first 16 KB, which must hold something to weigh.
  const start = piece.includes(0) ? 0 : piece.findIndex((byte) => byte > 127) - 1000;
  const guesses = chardet.detectAll(piece.subarray(Math.max(0, start)), {
    // With the DOS and ISO code pages among the candidates, it takes Excel's files for them.
    encodingEra: chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC,
    preferSuperset: true,
    ignoreThreshold: true,
  });
  const best = guesses[0]?.confidence ?? 0;
  // Every encoding scores low on a short file. Excel's is still read, if no other does better.
  const least = best < SCORES.noise ? SCORES.tie * best : best;
  const found =
    best > chardet.MINIMUM_THRESHOLD
      ? guesses[0]
      : guesses.find(({ encoding, confidence }) => encoding === "Windows-1252" && confidence >= least);
  if (!found?.encoding) throw new Error("No encoding is likely");
  // To iconv-lite, "UTF-16" is little-endian whatever its mark says.
  return found.encoding === "UTF-16" && piece[0] === 0xfe ? "UTF-16BE" : found.encoding;
}

async function decoderFor(encoding: string): Promise<Decode> {
  const decoder = (await import("iconv-lite")).default.getDecoder(encoding as "utf8");
  return (bytes) => {
    const text = (bytes ? decoder.write(bytes) : decoder.end()) ?? "";
    if (text.includes("\uFFFD")) throw new Error(`Some bytes are not ${encoding}`);
    return text;
  };
}

/** A user's bytes as text, without a byte-order mark. The first piece that is not ASCII sets the encoding. */
export async function* decodeText(
  name: string,
  pieces: AsyncIterable<Buffer> | Buffer[],
): AsyncGenerator<string> {
  let decode: Decode | undefined;
  async function textOf(bytes?: Buffer): Promise<string> {
    try {
      if (!bytes) return decode?.() ?? "";
      if (!decode && isAscii(bytes) && !beginsWithNul(bytes)) return bytes.toString("latin1");
      decode ??= beginsUtf8(bytes) ? utf8() : await decoderFor(await encodingOf(bytes));
      return decode(bytes);
    } catch (cause) {
      const message = `${name} is cut short, is not text, or has an encoding that cannot be told. Save it as UTF-8.`;
      throw new Refusal("invalid", message, { cause, details: { file: name } });
    }
  }
  for await (const bytes of pieces) yield await textOf(bytes);
  yield await textOf();
}
