export type RestClient = ReturnType<typeof restClient>;

/** Calls /api/v1 with a token. `send` gives any reply; the others throw on a refusal. */
export function restClient(url: string, token: string, timeoutMs?: number) {
  const send = (route: string, init: RequestInit = {}) =>
    fetch(`${url}/api/v1${route}`, {
      signal: timeoutMs ? AbortSignal.timeout(timeoutMs) : undefined,
      ...init,
      headers: { authorization: `Bearer ${token}`, ...init.headers },
    });
  async function accepted(route: string, init: RequestInit = {}) {
    const reply = await send(route, init);
    if (!reply.ok) throw new Error(`${init.method ?? "GET"} ${route}: ${reply.status} ${await reply.text()}`);
    return reply;
  }
  const json =
    (method: string) =>
    async <Reply = { id: string }>(route: string, body?: object): Promise<Reply> => {
      const headers = { "content-type": "application/json" };
      return (await accepted(route, { method, headers, body: JSON.stringify(body) })).json();
    };
  const text = async (route: string) => (await accepted(route)).text();
  const bytes = async (route: string) => (await accepted(route)).arrayBuffer();
  const sendBytes = async (route: string, body: BodyInit): Promise<{ id: string }> =>
    (await accepted(route, { method: "POST", body })).json();

  /** Waits for a job to end, and throws unless it completed. */
  async function finished(id: string, route = "/jobs"): Promise<string> {
    const events = await text(`${route}/${id}/events`);
    if (!events.includes('"completed"')) throw new Error(`A job did not complete: ${events.slice(-500)}`);
    return id;
  }

  /** Uploads a file and starts its import at `route`. Gives the job's id. */
  async function startImport(route: string, name: string, content: BodyInit, request: object) {
    const { id } = await sendBytes(`/files?name=${name}`, content);
    return (await json("POST")(route, { ...request, source: { kind: "upload", fileIds: [id] } })).id;
  }

  return {
    ...{ token, send, text, bytes, sendBytes, finished, startImport },
    get: json("GET"),
    post: json("POST"),
    put: json("PUT"),
    patch: json("PATCH"),
    delete: json("DELETE"),
  };
}
