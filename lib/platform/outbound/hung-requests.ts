import type { OutboundRequest } from "./request";

/** A request is overdue after this many times the slowest recent reply of its kind. */
const OVERDUE_FACTOR = 4;
const SOONEST_MS = 8000;
const WITHOUT_HISTORY_MS = 20_000;
const REPLIES_REMEMBERED = 64;
const TICK_MS = 500;

interface Pending {
  sentAt: number;
  /** When it, or its latest copy, was sent. */
  triedAt: number;
  copy?: AbortController;
  sendCopy(): void;
  onOverdue?(): void;
}

/** The requests of one kind to one server. */
class Route {
  readonly pending = new Set<Pending>();
  /** The slowest reply of this stretch of replies, and of the one before. */
  private slowest = { now: 0, before: 0, replies: 0 };
  /** When the latest copy that overtook its original was sent. Requests older than that are hung too. */
  provenAt = 0;
  private timer?: NodeJS.Timeout;

  add(request: Pending): void {
    this.pending.add(request);
    this.timer ??= setInterval(() => this.look(), TICK_MS).unref();
  }

  noteReply(ms: number): void {
    const { slowest } = this;
    slowest.now = Math.max(slowest.now, ms);
    if (++slowest.replies === REPLIES_REMEMBERED) this.slowest = { now: 0, before: slowest.now, replies: 0 };
  }

  look(): void {
    if (this.pending.size === 0) {
      clearInterval(this.timer);
      this.timer = undefined;
    }
    const usual = Math.max(this.slowest.now, this.slowest.before);
    const limit = usual > 0 ? Math.max(SOONEST_MS, OVERDUE_FACTOR * usual) : WITHOUT_HISTORY_MS;
    const now = performance.now();
    const overdue = [...this.pending].filter(({ sentAt }) => now - sentAt > limit);
    for (const request of overdue) {
      request.onOverdue?.();
      if (now - request.triedAt > limit) request.copy?.abort();
      if (request.triedAt < this.provenAt) request.sendCopy();
    }
    // One copy at a time, so that a server that is only slow gets one more request and not twice as many.
    if (overdue.some(({ copy }) => copy && !copy.signal.aborted)) return;
    overdue.sort((a, b) => a.triedAt - b.triedAt)[0]?.sendCopy();
  }
}

const routes = new Map<string, Route>();

/**
 * Makes one attempt and, if that is overdue, sends a copy beside it. The original is dropped only once a
 * copy has brought its answer, so a server that is slow but working is never cut off.
 */
export function outlastHang<Tried extends { answered: boolean }>(
  request: OutboundRequest,
  url: URL,
  attempt: (request: OutboundRequest) => Promise<Tried>,
): Promise<Tried> {
  // The time allowed grows with the length of the reply that is asked for.
  const kind = `${url.href} ${request.timeoutMs}`;
  const route = routes.get(kind) ?? new Route();
  routes.set(kind, route);
  const original = new AbortController();
  const drop = () => original.abort();
  request.signal?.addEventListener("abort", drop);

  return new Promise((resolve, reject) => {
    const sentAt = performance.now();
    const pending: Pending = { sentAt, triedAt: sentAt, sendCopy, onOverdue: request.onOverdue };
    function leave() {
      route.pending.delete(pending);
      pending.copy?.abort();
      request.signal?.removeEventListener("abort", drop);
    }

    function sendCopy() {
      pending.copy?.abort();
      const copy = new AbortController();
      const began = performance.now();
      Object.assign(pending, { copy, triedAt: began });
      function overtake(tried: Tried) {
        if (!tried.answered || !route.pending.has(pending)) return;
        route.noteReply(performance.now() - began);
        route.provenAt = Math.max(route.provenAt, began);
        resolve(tried);
        leave();
        drop();
      }
      // A copy that fails says nothing of the original.
      attempt({ ...request, signal: copy.signal }).then(overtake, () => {});
    }

    route.add(pending);
    attempt({ ...request, signal: original.signal }).then(
      (tried) => {
        if (tried.answered) route.noteReply(performance.now() - sentAt);
        leave();
        resolve(tried);
      },
      (error) => {
        leave();
        reject(error);
      },
    );
  });
}
