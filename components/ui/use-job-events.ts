import { useEffect, useEffectEvent, useState } from "react";
import { isLive, type JobProgress } from "@/lib/core/jobs/progress";

const RETRY_MS = 2000;

interface Stream<Event> {
  url?: string;
  event?: Event;
  /** Why the portal stopped the stream. */
  refusal?: string;
  reconnecting?: boolean;
}

/** The message of an error that asking again will not mend. */
function refusalIn(error: { status?: number; message?: string }): string | undefined {
  return error.status && error.status < 500 && error.status !== 429 ? error.message : undefined;
}

/** EventSource does not tell why it was turned away, so this asks once more. */
async function askWhy(url: string, signal: AbortSignal): Promise<string | undefined> {
  const response = await fetch(url, { signal });
  if (response.ok) return void (await response.body?.cancel());
  return refusalIn({ ...(await response.json()), status: response.status });
}

/** Follows a REST event route until its job ends or the portal refuses. A null `url` follows nothing. */
export function useJobEvents<Event extends { progress: JobProgress } = { progress: JobProgress }>(
  url: string | null,
  onEnd?: (event: Event) => void,
): Omit<Stream<Event>, "url"> {
  const [stream, setStream] = useState<Stream<Event>>({});
  const ended = useEffectEvent((event: Event) => onEnd?.(event));

  useEffect(() => {
    if (!url) return;
    const stop = new AbortController();
    let source: EventSource;
    let timer: ReturnType<typeof setTimeout>;
    let event: Event | undefined;

    const connect = () => {
      source = new EventSource(url);
      source.onmessage = (message) => {
        event = JSON.parse(message.data) as Event;
        setStream({ url, event });
        if (isLive(event.progress.status)) return;
        source.close();
        ended(event);
      };
      source.onerror = async (failure) => {
        source.close();
        const refusal =
          failure instanceof MessageEvent
            ? refusalIn(JSON.parse(failure.data))
            : await askWhy(url, stop.signal).catch(() => undefined);
        if (stop.signal.aborted) return;
        setStream({ url, event, refusal, reconnecting: !refusal });
        if (!refusal) timer = setTimeout(connect, RETRY_MS);
      };
    };

    connect();
    return () => {
      stop.abort();
      source.close();
      clearTimeout(timer);
      setStream({});
    };
  }, [url]);

  return stream.url === url ? stream : {};
}
