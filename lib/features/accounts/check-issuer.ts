import { invalidField, Refusal } from "@/lib/core/errors";
import { providerFetch } from "./provider-fetch";

const refusal = (message: string) => invalidField("issuer", message);

/** Finds a wrong address now, and not at someone's sign-in. Gives the issuer as the provider spells it. */
export async function checkIssuer(typed: string): Promise<string> {
  const base = typed.replace(/(\/\.well-known\/openid-configuration)?\/*$/, "");
  const response = await providerFetch(`${base}/.well-known/openid-configuration`).catch((error) => {
    throw error instanceof Refusal ? refusal(error.message) : error;
  });
  const { issuer, userinfo_endpoint } = Object(await response.json().catch(() => null));
  if (!response.ok || typeof issuer !== "string" || !userinfo_endpoint) {
    throw refusal(
      `No OpenID Connect configuration with a userinfo endpoint was found there (HTTP ${response.status}). Check the address.`,
    );
  }
  if (issuer.replace(/\/+$/, "") !== base)
    throw refusal(`This provider calls itself ${issuer.slice(0, 200)}. Enter that address.`);
  return issuer;
}
