/** The framing of Arrow's IPC format. Slot numbers are those of its Message.fbs and Schema.fbs. */
import type { OpenFile } from "./bytes";
import { LIMITS } from "./limits";
import { tooLarge } from "./refusals";

const SCHEMA = 1;
const DICTIONARY = 2;
const RECORD_BATCH = 3;

/** A FlatBuffers table. Reading outside the bytes throws. */
class FlatTable {
  constructor(
    private readonly bytes: Buffer,
    private readonly start: number,
  ) {}

  /** Where a field's value is, or 0 if it is absent. */
  place(slot: number): number {
    const slots = this.start - this.bytes.readInt32LE(this.start);
    const offset = slot < this.bytes.readUInt16LE(slots) ? this.bytes.readUInt16LE(slots + slot) : 0;
    return offset && this.start + offset;
  }

  #follow(place: number): number {
    return place + this.bytes.readUInt32LE(place);
  }

  table(slot: number): FlatTable {
    return new FlatTable(this.bytes, this.#follow(this.place(slot)));
  }

  /** The items of a list, taken as tables. flechette believes any length, and would run out of memory. */
  list(slot: number): FlatTable[] {
    if (!this.place(slot)) return [];
    const start = this.#follow(this.place(slot));
    const length = this.bytes.readUInt32LE(start);
    if (length * 4 > this.bytes.length - start) throw new Error("A list is longer than its message");
    return Array.from({ length }, (_, at) => new FlatTable(this.bytes, this.#follow(start + 4 + at * 4)));
  }
}

function checkLists(type: number, header: FlatTable): void {
  const checkField = (field: FlatTable): void => {
    field.list(16);
    field.list(14).forEach(checkField);
  };
  if (type === SCHEMA) {
    header.list(8);
    header.list(6).forEach(checkField);
  } else for (const slot of [6, 8, 12]) (type === DICTIONARY ? header.table(6) : header).list(slot);
}

/** Cuts the file into its messages, so that only one batch is in memory. flechette reads whole files only. */
export function* messages(opened: OpenFile): Generator<{ hasRows: boolean; bytes: Buffer; end: number }> {
  let position = opened.read(0, 6).toString() === "ARROW1" ? 8 : 0;
  while (position < opened.size) {
    const frame = opened.read(position, 8);
    const prefix = frame.readInt32LE(0) === -1 ? 8 : 4;
    const headLength = frame.readUInt32LE(prefix - 4);
    if (headLength === 0) return;
    const head = opened.read(position + prefix, Math.min(headLength, LIMITS.row));
    const message = new FlatTable(head, head.readUInt32LE(0));
    const type = head.readUInt8(message.place(6));
    const length =
      prefix + headLength + (message.place(10) && Number(head.readBigUInt64LE(message.place(10))));
    if (position + length > opened.size) throw new Error("The file ends inside a message");
    if (length > LIMITS.block) {
      throw tooLarge("A batch of this Arrow file", LIMITS.block, "Write it in smaller batches.");
    }
    message.list(12);
    checkLists(type, message.table(8));
    yield { hasRows: type === RECORD_BATCH, bytes: opened.read(position, length), end: position + length };
    position += length;
  }
}
