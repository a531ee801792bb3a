import { eq } from "drizzle-orm";
import { z } from "zod";
import { only } from "@/db/rows";
import { servers } from "@/db/schema/models";
import { normalizeServerUrl } from "@/lib/adapters/inference";
import { nameOf } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { operation } from "@/lib/platform/operation";
import { summarizeServer } from "./list-servers";
import { changeRegistry, readServer, requireApproval } from "./registry";
import { apiKey, byId, requestNote, serverSummary, serverUrl } from "./schemas";
import { auditServer, changeServer, NO_REQUEST, requireNewUrl, rereadServer, sealKey } from "./store-server";

/** With the URL that the caller saw, a decision is refused if the server has moved since. */
const decision = byId.extend({ url: serverUrl.optional() });

export const propose = operation("servers:propose")
  .route({ method: "POST", path: "/servers/proposals", summary: "Propose a server, which is not contacted" })
  .input(z.object({ url: serverUrl, apiKey: apiKey.optional(), note: requestNote.optional() }))
  .output(serverSummary)
  .handler(({ input, context: { actor } }) =>
    changeRegistry(async (tx) => {
      const url = normalizeServerUrl(input.url);
      await requireNewUrl(tx, url);
      const request = { proposedAt: new Date(), askedBy: nameOf(actor), note: input.note };
      const values = { url, encryptedKey: sealKey(input.apiKey), ...request };
      const server = only(await tx.insert(servers).values(values).returning());
      await auditServer(tx, actor, "server.propose", server, { hasKey: Boolean(input.apiKey) });
      return server;
    }).then(summarizeServer),
  );

export const approve = operation("servers:manage")
  .route({ method: "POST", path: "/servers/{id}/approve", summary: "Approve a proposed server, uncleared" })
  .input(byId)
  .output(serverSummary)
  .handler(({ input, context: { actor } }) =>
    changeRegistry(async (tx) => {
      const server = await readServer(input.id, tx);
      if (!server.proposedAt) return server;
      await auditServer(tx, actor, "server.approve", server, { askedBy: server.askedBy });
      return changeServer(tx, server.id, NO_REQUEST);
    }).then(summarizeServer),
  );

export const askClearance = operation("servers:propose")
  .route({
    method: "POST",
    path: "/servers/{id}/clearance-request",
    summary: "Ask an administrator to clear a server for close-hold questions",
  })
  .input(byId.extend({ note: requestNote.optional() }))
  .output(serverSummary)
  .handler(({ input, context: { actor } }) =>
    changeRegistry(async (tx) => {
      const server = requireApproval(await readServer(input.id, tx));
      if (server.clearedAt || server.clearanceAskedAt) return server;
      await auditServer(tx, actor, "server.ask-clearance", server);
      return changeServer(tx, server.id, {
        clearanceAskedAt: new Date(),
        askedBy: nameOf(actor),
        note: input.note,
      });
    }).then(summarizeServer),
  );

export const clear = operation("servers:manage")
  .route({
    method: "POST",
    path: "/servers/{id}/clearance",
    summary: "Clear a server for close-hold questions, recording that it keeps no logs",
  })
  .input(decision)
  .output(serverSummary)
  .handler(({ input, context: { actor } }) =>
    changeRegistry(async (tx) => {
      const seen = { id: input.id, url: input.url && normalizeServerUrl(input.url) };
      const server = requireApproval(await rereadServer(tx, seen));
      if (server.clearedAt) return server;
      await auditServer(tx, actor, "server.clear", server, { keepsNoLogs: true, askedBy: server.askedBy });
      return changeServer(tx, server.id, { clearedAt: new Date(), clearedBy: nameOf(actor), ...NO_REQUEST });
    }).then(summarizeServer),
  );

export const withdrawClearance = operation("servers:manage")
  .route({ method: "DELETE", path: "/servers/{id}/clearance", summary: "Withdraw a server's clearance" })
  .input(byId)
  .output(serverSummary)
  .handler(({ input, context: { actor } }) =>
    changeRegistry(async (tx) => {
      const server = await readServer(input.id, tx);
      if (!server.clearedAt) return server;
      await auditServer(tx, actor, "server.withdraw-clearance", server);
      return changeServer(tx, server.id, { clearedAt: null, clearedBy: null });
    }).then(summarizeServer),
  );

export const decline = operation("servers:manage")
  .route({
    method: "POST",
    path: "/servers/{id}/decline",
    summary: "Decline a proposal or a request for clearance",
  })
  .input(byId)
  .output(byId)
  .handler(({ input, context: { actor } }) =>
    changeRegistry(async (tx) => {
      const server = await readServer(input.id, tx);
      const { proposedAt, clearanceAskedAt, askedBy } = server;
      if (proposedAt) await tx.delete(servers).where(eq(servers.id, server.id));
      else if (clearanceAskedAt) await changeServer(tx, server.id, NO_REQUEST);
      else throw new Refusal("conflict", "Another administrator has already answered this request.");
      await auditServer(tx, actor, "server.decline", server, {
        request: proposedAt ? "approval" : "clearance",
        askedBy,
      });
      return input;
    }),
  );
