import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import Provider from "oidc-provider";

export const CLIENT = { clientId: "milbench", clientSecret: "a client secret + for/tests" };

/** A real OpenID Connect provider on loopback. Whoever `actAs` last named is signed in, as by a card. */
export async function startIdentityProvider(callbackUrl, front = async (url) => url) {
  const server = http.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const issuer = await front(`http://127.0.0.1:${server.address().port}`);
  let person;
  const provider = new Provider(issuer, {
    clients: [
      { client_id: CLIENT.clientId, client_secret: CLIENT.clientSecret, redirect_uris: [callbackUrl] },
    ],
    claims: { openid: ["sub"], email: ["email"], profile: ["name", "groups"] },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => person }),
    // Its built-in pages load a font from the internet.
    features: { devInteractions: { enabled: false } },
    renderError: (context, out) => Object.assign(context, { body: out }),
    cookies: { keys: [randomUUID()] },
    jwks: {
      keys: [generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" })],
    },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
  });
  const answer = provider.callback();
  server.on("request", async (request, response) => {
    if (!request.url.startsWith("/interaction/")) return answer(request, response);
    if (!person) return provider.interactionFinished(request, response, { error: "access_denied" });
    const grant = new provider.Grant({ accountId: person.sub, clientId: CLIENT.clientId });
    grant.addOIDCScope("openid email profile");
    await provider.interactionFinished(request, response, {
      login: { accountId: person.sub },
      consent: { grantId: await grant.save() },
    });
  });
  return {
    issuer,
    actAs(claims) {
      person = claims;
    },
    async close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
