import type { z } from "zod";
import { Refusal } from "@/lib/core/errors";
import { environment } from "@/lib/platform/environment";
import { OutboundFailure, type Reply, readJson, send } from "@/lib/platform/outbound";

export interface RepositoryName {
  kind: "model" | "dataset";
  name: string;
}

export function hubUrl(route: string): URL {
  return new URL(`${environment().HF_ENDPOINT.replace(/\/+$/, "")}/${route}`);
}

export function encodePath(path: string): string {
  return path.split("/").map(encodeURIComponent).join("/");
}

/** A successful reply to a GET. Only the Hub itself gets the token, wherever a link may point. */
export async function requestHub(
  repository: RepositoryName,
  url: URL,
  { signal, headers }: { signal?: AbortSignal; headers?: Record<string, string> },
): Promise<Reply> {
  const { HF_ENDPOINT, HF_TOKEN } = environment();
  const isHub = url.origin === new URL(HF_ENDPOINT).origin;
  const reply = await send({
    url,
    headers: { ...headers, ...(isHub && HF_TOKEN ? { authorization: `Bearer ${HF_TOKEN}` } : {}) },
    sensitivity: "public",
    followRedirects: true,
    signal,
  }).catch((error: unknown) => {
    throw error instanceof OutboundFailure ? unreachable(repository, error) : error;
  });
  if (reply.status < 300) return reply;
  await reply.body.dump();
  throw refusalFor(repository, reply);
}

export async function parseReply<T>(reply: Reply, schema: z.ZodType<T>, signal?: AbortSignal): Promise<T> {
  try {
    return schema.parse(await readJson(reply.body));
  } catch (cause) {
    signal?.throwIfAborted();
    const message = `${hubUrl("").host} does not answer as a Hugging Face Hub does. Check HF_ENDPOINT.`;
    throw new Refusal("unavailable", message, { cause });
  }
}

function unreachable({ kind, name }: RepositoryName, cause: OutboundFailure): Refusal {
  return new Refusal(
    "unavailable",
    `The ${kind} ${name} cannot be downloaded. ${cause.message} On a closed network, copy the ${kind} to ` +
      "this machine and give its path in place of the name, put it in a bundle (docs/install.md), or set " +
      "HF_ENDPOINT to a mirror.",
    { cause },
  );
}

function refusalFor({ kind, name }: RepositoryName, { status, headers }: Reply): Refusal {
  const subject = `${kind} ${name}`;
  const code = headers["x-error-code"];
  if (code === "GatedRepo") {
    const fix = "Accept its terms on its Hub page, then set HF_TOKEN to a token of that account.";
    return new Refusal("forbidden", `The ${subject} is gated. ${fix}`);
  }
  if (code === "RevisionNotFound") {
    return new Refusal("not_found", `The ${subject} has no such revision. Name a branch, tag or commit.`);
  }
  if (code === "EntryNotFound") {
    return new Refusal("not_found", `The ${subject} has no such file or folder. Check the path.`);
  }
  // The Hub answers 401 for a misspelt name, so as not to reveal which private repositories exist.
  if ([401, 403, 404].includes(status)) {
    const fix = "Check the spelling; if it is private, set HF_TOKEN to a valid token that may read it.";
    return new Refusal("not_found", `The ${subject} was not found on ${hubUrl("").host}. ${fix}`);
  }
  if (status === 429) {
    const fix = "Try again in a few minutes, or set HF_TOKEN for a higher limit.";
    return new Refusal("rate_limited", `The Hub is limiting requests for the ${subject}. ${fix}`);
  }
  return new Refusal("unavailable", `The Hub answered ${status} for the ${subject}. Try again later.`);
}
