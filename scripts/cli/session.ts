import type { Api } from "@/lib/router";

export interface Session {
  /** Whether the operations run on a remote portal, which cannot see this host's files. */
  remote: boolean;
  /** Sees a job through: on the host it runs here, and a portal's own workers need no help. */
  attend(jobId: string, stop: AbortSignal): Promise<void>;
  /** Undoes what a cancelled or failed job left outside. A remote portal does so by itself. */
  cleanUp?(jobId: string): Promise<void>;
}

export interface OpenSession extends Session {
  api: Api;
  close(): Promise<void>;
}

/**
 * Gives a command its operations: in this process as the operator or, with MILBENCH_URL, over REST.
 * `preload` loads code that the host's side will need, while its database starts.
 */
export async function withApi<Result>(
  work: (api: Api, session: Session) => Promise<Result>,
  preload?: () => Promise<unknown>,
): Promise<Result> {
  const { openSession } = process.env.MILBENCH_URL
    ? await import("./remote-session")
    : await import("./host-session");
  const opening = openSession();
  // The database's programs are launched first. A module that cannot load says so where it is used.
  if (preload && !process.env.MILBENCH_URL) setTimeout(() => preload().catch(() => {}), 10);
  const session = await opening;
  try {
    return await work(session.api, session);
  } finally {
    await session.close();
  }
}
