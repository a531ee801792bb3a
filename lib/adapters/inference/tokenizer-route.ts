import { z } from "zod";
import type { Target } from "./dialect";
import { nullIfRouteMissing } from "./reply-failure";

export const tokensReply = z.object({ tokens: z.array(z.number()) });

/** POST /tokenize, which an older build or a gateway in front of the server may not offer. */
export function tokenizerRoute(
  { connection, model }: Target,
  fields: (text: string, addSpecial: boolean) => object,
) {
  let offered: boolean | undefined;
  return async (text: string, addSpecial: boolean): Promise<number[] | null> => {
    if (offered === false) return null;
    const asked = connection.post("/tokenize", { model, ...fields(text, addSpecial) }, tokensReply);
    // Once the route has answered, its absence is a failure and must not change how a run is scored.
    const reply = await (offered ? asked : asked.catch(nullIfRouteMissing));
    offered = reply !== null;
    return reply?.tokens ?? null;
  };
}
