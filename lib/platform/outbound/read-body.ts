import { Readable } from "node:stream";
import { figure } from "@/lib/core/text/numbers";
import { OutboundFailure, type ReplyBody } from "./request";

export const MAX_REPLY_BYTES = 64 * 2 ** 20;

export function oversized(maxBytes: number): OutboundFailure {
  return new OutboundFailure(
    "oversized",
    `The server's reply is larger than the limit of ${figure(maxBytes)} bytes. Check the address.`,
  );
}

/** A whole body as text, refused as soon as it passes the limit. */
export function readText(body: Readable, maxBytes = MAX_REPLY_BYTES): Promise<string> {
  // Events, because an async iterator costs as much as the rest of a small request.
  return new Promise((resolve, reject) => {
    if (body.destroyed) return reject(body.errored ?? new Error("The body was already read."));
    const chunks: Buffer[] = [];
    let size = 0;
    body
      .on("data", (chunk: Buffer) => {
        size += chunk.length;
        if (size > maxBytes) body.destroy(oversized(maxBytes));
        else chunks.push(chunk);
      })
      .on("end", () =>
        size > maxBytes ? reject(oversized(maxBytes)) : resolve(Buffer.concat(chunks).toString()),
      )
      .on("error", reject);
  });
}

export async function readJson(body: Readable, maxBytes = MAX_REPLY_BYTES): Promise<unknown> {
  return parseJson(await readText(body, maxBytes));
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the text, so it is not kept as the cause.
    throw new OutboundFailure(
      "unreadable",
      /^\s*</.test(text)
        ? "The server answered with a web page, not JSON. Use the address of its API, not of a web interface or sign-in page."
        : "The server's reply is not valid JSON. Check the address, and the server's log.",
    );
  }
}

/** A body that was read to judge it, made readable again. */
export function replay(text: string): ReplyBody {
  return Object.assign(Readable.from([Buffer.from(text)], { objectMode: false }), {
    text: async () => text,
    json: async () => parseJson(text),
    dump: async () => {},
  });
}
