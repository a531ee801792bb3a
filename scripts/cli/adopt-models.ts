import fs from "node:fs";
import path from "node:path";
import type { Api } from "@/lib/router";

/** Registers the models that flags name by URL or for the built-in runner, and gives what the portal calls them. */
export function modelAdopter(api: Api) {
  const namedUrls: string[] = [];
  return {
    namedUrls,
    async at(url: string | undefined, model: string, apiKey?: string): Promise<string> {
      if (!url) return model;
      const adopted = await api.models.adopt({ url, model, apiKey: apiKey || undefined });
      namedUrls.push(...adopted.urls);
      return adopted.id;
    },
    async local(reference: string): Promise<string> {
      const local = fs.existsSync(reference) ? path.resolve(reference) : reference;
      return (await api.models.adopt({ local })).id;
    },
  };
}
