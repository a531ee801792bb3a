import { Card } from "@/components/ui/card";
import { Time } from "@/components/ui/time";
import { can } from "@/lib/core/access/actor";
import { api, currentUser } from "@/lib/web/api";
import { RequestDecision } from "./request-decision";

/** What waits for an administrator. It shows nothing to anyone else, or when nothing waits. */
export async function PendingRequests() {
  if (!can(await currentUser(), "servers:manage")) return null;
  const waiting = (await api.servers.list()).flatMap(({ request, ...server }) =>
    request ? { ...server, request } : [],
  );
  if (waiting.length === 0) return null;
  return (
    <Card flush title="Waiting for your decision">
      <ul aria-label="Waiting requests" className="divide-y">
        {waiting.map(({ id, url, models, request: { kind, by, note, at } }) => (
          <li key={id} className="flex flex-wrap items-center gap-x-6 gap-y-3 px-5 py-3.5">
            <div className="wrap-anywhere min-w-0 flex-1 basis-72 space-y-0.5">
              <p>
                {by} {kind === "approval" ? "proposes the server" : "asks to send close-hold questions to"}{" "}
                <span className="font-medium text-strong">{url}</span>
              </p>
              {note && <p>“{note}”</p>}
              <p className="text-muted text-xs">
                <Time value={at} />
                {models.length > 0 && ` · Serves ${models.map(({ name }) => name).join(", ")}`}
              </p>
            </div>
            <RequestDecision {...{ id, url, kind }} />
          </li>
        ))}
      </ul>
    </Card>
  );
}
