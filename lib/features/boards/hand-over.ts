import { eq } from "drizzle-orm";
import { z } from "zod";
import { type Database, db } from "@/db/client";
import { users } from "@/db/schema/accounts";
import { boards } from "@/db/schema/boards";
import { rolesAllow } from "@/lib/core/access/permissions";
import { invalidField } from "@/lib/core/errors";
import { email } from "@/lib/features/accounts/schemas";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";

async function userAt(tx: Database, field: string, address: string) {
  const [user] = await tx.select().from(users).where(eq(users.email, address));
  if (!user) throw invalidField(field, `No user has the address ${address}.`);
  return user;
}

/** Not for administrators, who could hand a board that is hidden from them to themselves. */
export const handOver = operation("host:operate")
  .route({ method: "POST", path: "/boards/hand-over", summary: "Give one user's boards to an evaluator" })
  .input(z.object({ from: email, to: email }))
  .output(z.array(z.object({ id: z.uuid(), name: z.string() })))
  .handler(({ input, context: { actor } }) =>
    db().transaction(async (tx) => {
      const [from, to] = [await userAt(tx, "from", input.from), await userAt(tx, "to", input.to)];
      if (to.id === from.id) throw invalidField("to", `These boards are already those of ${to.email}.`);
      if (to.disabledAt || !rolesAllow(to.roles, "boards:manage"))
        throw invalidField("to", `${to.email} is not an active evaluator, and so cannot keep a board.`);
      // A board shares the close-hold scores that its maker owns, so the new maker chooses the audience.
      const given = await tx
        .update(boards)
        .set({ makerId: to.id, roles: [], userIds: [] })
        .where(eq(boards.makerId, from.id))
        .returning({ id: boards.id, name: boards.name });
      for (const { id } of given)
        await recordAudit(tx, actor, { action: "board.hand-over", object: { id }, details: input });
      return given;
    }),
  );
