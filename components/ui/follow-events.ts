const RETRY_MS = 2000;

export interface StreamTrouble {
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

/** Follows a REST event route, through lost connections, until the portal refuses or the result is called. */
export function followEvents<Event>(
  url: string,
  onEvent: (event: Event) => void,
  onTrouble: (trouble: StreamTrouble) => void,
): () => void {
  const stop = new AbortController();
  let source: EventSource;
  let timer: ReturnType<typeof setTimeout>;

  function connect() {
    source = new EventSource(url);
    source.onmessage = (message) => onEvent(JSON.parse(message.data));
    source.onerror = async (failure) => {
      source.close();
      const refusal =
        failure instanceof MessageEvent
          ? refusalIn(JSON.parse(failure.data))
          : await askWhy(url, stop.signal).catch(() => undefined);
      if (stop.signal.aborted) return;
      onTrouble({ refusal, reconnecting: !refusal });
      if (!refusal) timer = setTimeout(connect, RETRY_MS);
    };
  }

  connect();
  return () => {
    stop.abort();
    source.close();
    clearTimeout(timer);
  };
}
