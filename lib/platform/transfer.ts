import { z } from "zod";
import { toOperationError } from "./operation-errors";

export interface Upload {
  /** The length that the sender declared, if it did. */
  size: number | null;
  bytes: AsyncIterable<Uint8Array>;
}

/**
 * Name this `content` in an operation's input. Over REST it is then the request's raw body,
 * and the other fields come from the query.
 */
export const upload = z.custom<Upload>(
  (value) => Symbol.asyncIterator in Object(Object(value).bytes),
  "Send the file as the request's body.",
);

/** A file that is made as it is read. REST sends it as an attachment. */
export class Download extends ReadableStream<Uint8Array> {
  constructor(
    readonly file: { name: string; type: string },
    content: AsyncIterable<string | Uint8Array>,
  ) {
    const pieces = content[Symbol.asyncIterator]();
    super(
      {
        async pull(controller) {
          const { done, value } = await pieces.next().catch((error) => {
            // Next.js prints a stream's error as it is, and a raw one may quote a question.
            throw toOperationError(error, "download");
          });
          if (done) controller.close();
          else controller.enqueue(typeof value === "string" ? Buffer.from(value) : value);
        },
        cancel: async () => void (await pieces.return?.()),
      },
      { highWaterMark: 0 },
    );
  }
}

/** The output of an operation that returns a `Download`. */
export const download = z.custom<Download>((value) => value instanceof Download);
