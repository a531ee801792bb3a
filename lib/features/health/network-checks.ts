import { isNull } from "drizzle-orm";
import { db } from "@/db/client";
import { servers } from "@/db/schema/models";
import { messageOf } from "@/lib/core/errors";
import { isServedHost } from "@/lib/core/slurm/served-address";
import { readSettings } from "@/lib/features/settings";
import { environment } from "@/lib/platform/environment";
import { send } from "@/lib/platform/outbound";
import { recordedUrl } from "@/lib/platform/served-url";
import { examine, type Finding, failed, ok, type Verdict, warning } from "./finding";

/** Sends no key and no text: a reply proves the route and the certificate. */
async function statusOf(url: string): Promise<number> {
  const reply = await send({ url, sensitivity: "public", attempts: 1, timeoutMs: 5000 });
  await reply.body.dump();
  return reply.status;
}

async function checkAnswers(url: string): Promise<Verdict> {
  const { origin } = new URL(url);
  const status = await statusOf(url);
  return status < 500 ? ok(`${origin} answers.`) : failed(`${origin} answers ${status}. Look at its log.`);
}

async function checkPortal(url: string): Promise<Verdict> {
  const trouble = await statusOf(`${url}/api/health`).then(
    (status) => status !== 200 && `${url} answers ${status}.`,
    messageOf,
  );
  if (!trouble) return ok(`${url} answers.`);
  return warning(`${trouble} Run \`milbench serve\`, or check the reverse proxy.`);
}

/** A model on a cluster keeps its server's entry while no job serves it, which is no fault. */
const isDirect = (url: string) => /^https?:/.test(url) && !isServedHost(new URL(url).host);

/** Calls only what this site has named: its portal, servers, identity provider and Hub mirror. */
export async function checkNetwork(): Promise<Finding[]> {
  const portal = await recordedUrl(db());
  const { provider } = await readSettings();
  const approved = await db().select({ url: servers.url }).from(servers).where(isNull(servers.proposedAt));
  const named = [
    [
      "Identity provider",
      provider && `${provider.issuer.replace(/\/$/, "")}/.well-known/openid-configuration`,
    ],
    ["Hub", process.env.HF_ENDPOINT && environment().HF_ENDPOINT],
    ...approved.map(({ url }) => ["Model server", isDirect(url) && url] as const),
  ] as const;
  return Promise.all([
    ...(portal ? [examine("Portal", () => checkPortal(portal))] : []),
    ...named.flatMap(([check, url]) => (url ? examine(check, () => checkAnswers(url)) : [])),
  ]);
}
