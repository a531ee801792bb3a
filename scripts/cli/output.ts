import { pipeline } from "node:stream/promises";

/** Names come from users and servers, and must not steer the terminal. */
export function plain(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, "\uFFFD");
}

export function print(text = ""): void {
  process.stdout.write(`${plain(text)}\n`);
}

export function printJson(document: unknown): void {
  process.stdout.write(`${JSON.stringify(document, null, 2)}\n`);
}

/** Messages go to stderr, so that stdout holds the result alone. */
export function say(message: string): void {
  process.stderr.write(`${plain(message)}\n`);
}

export function printTable(header: string[], rows: string[][]): void {
  const lines = [header, ...rows].map((cells) => cells.map((cell) => plain(cell).replaceAll("\n", " ")));
  const widths = header.map((_, at) => Math.max(...lines.map((cells) => cells[at]?.length ?? 0)));
  for (const cells of lines) {
    const padded = cells.map((cell, at) => cell.padEnd(widths[at] ?? 0));
    process.stdout.write(`${padded.join("  ").trimEnd()}\n`);
  }
}

/** A download is a stream in this process, and a file when it comes from a remote portal. */
export function bytesOf(download: ReadableStream<Uint8Array> | Blob): AsyncIterable<Uint8Array> {
  return (download instanceof Blob ? download.stream() : download) as unknown as AsyncIterable<Uint8Array>;
}

export async function printDownload(download: ReadableStream<Uint8Array> | Blob | null): Promise<void> {
  await pipeline(bytesOf(download ?? new Blob()), process.stdout, { end: false }).catch((error) => {
    if (error.code !== "EPIPE") throw error;
  });
}
