import { useEffect, useEffectEvent, useState } from "react";
import { isLive, type JobProgress } from "@/lib/core/jobs/progress";
import { followEvents, type StreamTrouble } from "./follow-events";

interface Stream<Event> extends StreamTrouble {
  url?: string;
  event?: Event;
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
    let event: Event | undefined;
    const leave = followEvents<Event>(
      url,
      (next) => {
        event = next;
        setStream({ url, event });
        if (isLive(event.progress.status)) return;
        leave();
        ended(event);
      },
      (trouble) => setStream({ url, event, ...trouble }),
    );
    return () => {
      leave();
      setStream({});
    };
  }, [url]);

  return stream.url === url ? stream : {};
}
