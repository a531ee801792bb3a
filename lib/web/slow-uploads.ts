import { subscribe } from "node:diagnostics_channel";
import type { Server } from "node:http";

const HOUR_MS = 3_600_000;

/** Node cuts a request off after five minutes, too soon for a large file, and Next.js has no setting for it. */
export function allowSlowUploads(): void {
  subscribe("http.server.request.start", (message) => {
    (message as { server: Server }).server.requestTimeout = HOUR_MS;
  });
}
