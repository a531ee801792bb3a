import { StringDecoder } from "node:string_decoder";
import { markupParser } from "@/lib/core/text/markup";
import { LIMITS } from "./limits";
import { tooLarge } from "./refusals";

export interface XmlListener {
  /** Element names come without their namespace prefix, which differs between writers. */
  open?(name: string, attributes: Record<string, string>): void;
  text?(text: string): void;
  close?(name: string): void;
}

const local = (name: string): string => name.slice(name.indexOf(":") + 1);

export function attribute(attributes: Record<string, string>, name: string): string | undefined {
  return Object.entries(attributes).find(([other]) => local(other) === name)?.[1];
}

/** Feeds a part of an Office file to `listener`, and yields the size of each piece once it is fed. */
export async function* streamXml(
  bytes: AsyncIterable<Buffer>,
  listener: XmlListener,
): AsyncGenerator<number> {
  const parser = markupParser("xml", {
    onopentag: (name, attributes) => listener.open?.(local(name), attributes),
    ontext: listener.text,
    onclosetag: (name) => listener.close?.(local(name)),
  });
  const decoder = new StringDecoder("utf8");
  let fed = 0;
  for await (const piece of bytes) {
    const text = decoder.write(piece);
    parser.write(text);
    fed += text.length;
    // The parser holds a tag or a comment until it ends.
    if (fed - parser.startIndex > LIMITS.row)
      throw tooLarge("A tag of the file's XML", LIMITS.row, "Save it again.");
    yield piece.length;
  }
}

export async function readXml(bytes: AsyncIterable<Buffer>, listener: XmlListener): Promise<void> {
  for await (const _ of streamXml(bytes, listener));
}
