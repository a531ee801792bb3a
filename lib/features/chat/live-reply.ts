import { storable } from "@/db/rows";
import type { chatReplies } from "@/db/schema/chat";
import type { ReplyPiece } from "@/lib/adapters/inference";
import { isUnfinished, type ReplyStatus } from "@/lib/core/chat/conversation";
import { applyStops, setReasoningAside } from "@/lib/core/inference/reply-text";

export type Reply = typeof chatReplies.$inferSelect;

/** A reply that is waiting or being written. */
export class LiveReply {
  readonly stopper = new AbortController();
  unsaved = false;
  /** How its text is to be read, which depends on the model. */
  form = { startsInReasoning: false, stops: [] as string[] };
  cutOff = false;
  /** The server's own count of its tokens, which comes last. */
  counted: number | undefined;
  #row: Reply;
  #text = "";
  #reasoning = "";
  #pieces = 0;
  #askedAt = performance.now();
  #firstAt = 0;
  #lastAt = 0;

  constructor(row: Reply) {
    this.#row = row;
  }

  get id(): string {
    return this.#row.id;
  }

  get tokens(): number {
    return this.counted ?? this.#pieces;
  }

  /** Starts the clock: waiting for a place is not the model's time. */
  asked(): void {
    this.#askedAt = performance.now();
  }

  /** True for the first piece with anything in it. */
  add({ text, reasoning, finish, tokens }: ReplyPiece): boolean {
    if (!isUnfinished(this.#row)) return false;
    this.cutOff ||= finish === "length";
    this.counted = tokens ?? this.counted;
    if (!text && !reasoning) return false;
    this.#text += text;
    this.#reasoning += reasoning;
    this.#lastAt = performance.now();
    this.unsaved = true;
    if (this.#pieces++ > 0) return false;
    this.#firstAt = this.#lastAt;
    this.#row = {
      ...this.#row,
      status: "streaming",
      firstTokenMs: Math.round(this.#firstAt - this.#askedAt),
    };
    return true;
  }

  /** The first ending holds. It also closes the request to the server. */
  end(status: ReplyStatus, problem: string | null = null): void {
    if (!isUnfinished(this.#row)) return;
    const seconds = (this.#lastAt - this.#firstAt) / 1000;
    const tokensPerSecond = seconds > 0 ? Math.round((10 * (this.tokens - 1)) / seconds) / 10 : null;
    this.#row = { ...this.#row, status, problem, tokensPerSecond };
    this.unsaved = true;
    if (status !== "done") this.stopper.abort();
  }

  get row(): Reply {
    const cutOff = this.cutOff || this.#row.status !== "done";
    const arrived = { text: this.#text, reasoning: this.#reasoning || null, cutOff };
    const { text, reasoning } = applyStops(
      setReasoningAside(arrived, this.form.startsInReasoning),
      this.form.stops,
    );
    const answer = this.form.stops.length ? text.trim() : text;
    return { ...this.#row, text: storable(answer), reasoning: storable(reasoning ?? "") };
  }
}
