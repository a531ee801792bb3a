import { Refusal } from "@/lib/core/errors";

/** The URL, if it is on a site that an administrator allowed. */
export function allowedUrl(text: string, sites: string[]): URL {
  const url = URL.parse(text.trim());
  const details = { field: "urls" };
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    const shown = text.includes("@") ? "An address with a user's name" : `"${text.slice(0, 80)}"`;
    throw new Refusal("invalid", `${shown} cannot be fetched. Give one http:// or https:// address a line.`, {
      details,
    });
  }
  if (!sites.includes(url.origin)) {
    const fix = "An administrator can add it under Settings, or with `milbench corpus allow-site`.";
    throw new Refusal("invalid", `${url.origin} is not an allowed site. ${fix}`, { details });
  }
  url.hash = "";
  return url;
}
