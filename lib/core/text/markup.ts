import { type Handler, Parser } from "htmlparser2";
import { Refusal } from "@/lib/core/errors";
import { figure } from "./numbers";

/** Old web pages leave thousands of tags open. */
const DEEPEST = { xml: 1000, html: 10_000 };

/** A parser that refuses deep nesting, since each tag costs it as much as the tags that are open. */
export function markupParser(kind: keyof typeof DEEPEST, handler: Partial<Handler>): Parser {
  let depth = 0;
  const guarded: Partial<Handler> = {
    ...handler,
    onopentagname(name) {
      if (++depth > DEEPEST[kind]) {
        const most = figure(DEEPEST[kind]);
        throw new Refusal(
          "too_large",
          `The file's ${kind.toUpperCase()} is nested more than ${most} deep. Save it again.`,
        );
      }
      handler.onopentagname?.(name);
    },
    onclosetag(name, isImplied) {
      depth--;
      handler.onclosetag?.(name, isImplied);
    },
  };
  return new Parser(guarded, { xmlMode: kind === "xml" });
}
