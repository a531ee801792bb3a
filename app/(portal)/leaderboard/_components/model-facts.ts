import { familyNames } from "@/lib/core/inference/describe-profile";
import { figure } from "@/lib/core/text/numbers";
import type { BoardRow } from "@/lib/features/boards/schemas";

const rounded = (amount: number) => amount.toLocaleString("en-US", { maximumSignificantDigits: 3 });

/** Each in a few words; null where it is not known. */
export function modelFacts({ billions, licence, contextLength, server, speed }: BoardRow["facts"]) {
  return {
    Size: billions ? (billions < 1 ? `${rounded(billions * 1000)}M` : `${rounded(billions)}B`) : null,
    Licence: licence,
    Context: contextLength ? `${figure(contextLength)} tokens` : null,
    Hosting: server && familyNames[server],
    Speed: speed ? `${rounded(speed)} questions/s` : null,
  };
}
