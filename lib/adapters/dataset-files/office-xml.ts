import { StringDecoder } from "node:string_decoder";
import { Parser } from "htmlparser2";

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
  const parser = new Parser(
    {
      onopentag: (name, attributes) => listener.open?.(local(name), attributes),
      ontext: listener.text,
      onclosetag: (name) => listener.close?.(local(name)),
    },
    { xmlMode: true },
  );
  const decoder = new StringDecoder("utf8");
  for await (const piece of bytes) {
    parser.write(decoder.write(piece));
    yield piece.length;
  }
}

export async function readXml(bytes: AsyncIterable<Buffer>, listener: XmlListener): Promise<void> {
  for await (const _ of streamXml(bytes, listener));
}
