import { type Database, db } from "@/db/client";
import { recordAudit } from "@/lib/platform/audit";
import { portalUrl } from "@/lib/platform/environment";
import { operation } from "@/lib/platform/operation";
import { documentSites, markings, type SiteSettings, siteSettings } from "./schemas";
import { readSettings, writeSetting } from "./store";

/** Parsing leaves the provider's secret behind. */
export async function describeSettings(tx: Database): Promise<SiteSettings> {
  return siteSettings.parse({
    ...(await readSettings(tx)),
    callbackUrl: `${portalUrl()}/api/auth/callback/oidc`,
  });
}

export const get = operation("settings:manage")
  .route({ method: "GET", path: "/settings", summary: "Read the site's settings" })
  .output(siteSettings)
  .handler(() => describeSettings(db()));

export const saveMarkings = operation("settings:manage")
  .route({
    method: "PUT",
    path: "/settings/markings",
    summary: "Set the classification banner and the consent notice",
  })
  .input(markings)
  .output(siteSettings)
  .handler(({ input, context }) =>
    db().transaction(async (tx) => {
      const details = { from: (await readSettings(tx)).markings, to: input };
      await writeSetting(tx, "markings", input);
      await recordAudit(tx, context.actor, { action: "settings.markings", details });
      return describeSettings(tx);
    }),
  );

export const saveDocumentSites = operation("settings:manage")
  .route({
    method: "PUT",
    path: "/settings/document-sites",
    summary: "Set the sites from which a corpus may fetch documents",
  })
  .input(documentSites)
  .output(siteSettings)
  .handler(({ input, context }) =>
    db().transaction(async (tx) => {
      const details = { from: (await readSettings(tx)).documentSites, to: [...new Set(input.sites)] };
      await writeSetting(tx, "documentSites", details.to);
      await recordAudit(tx, context.actor, { action: "settings.document-sites", details });
      return describeSettings(tx);
    }),
  );
