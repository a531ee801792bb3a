import { z } from "zod";
import { db } from "@/db/client";
import { userIdOf } from "@/lib/core/access/actor";
import type { Permission } from "@/lib/core/access/permissions";
import { recordAudit } from "@/lib/platform/audit";
import { fileTooLarge, storeFile } from "@/lib/platform/file-store";
import { operation } from "@/lib/platform/operation";
import { upload as uploadedBytes } from "@/lib/platform/transfer";

const MAX_UPLOAD_BYTES = 2 * 2 ** 30;

export const uploadOperation = (permission: Permission, path: `/${string}`) =>
  operation(permission)
    .route({ method: "POST", path, summary: "Upload a file of at most 2 GiB, as the raw body" })
    .input(z.object({ name: z.string().trim().min(1).max(255), content: uploadedBytes }))
    .output(z.object({ id: z.uuid(), name: z.string(), size: z.number() }))
    .handler(async ({ input: { name, content }, context: { actor } }) => {
      if ((content.size ?? 0) > MAX_UPLOAD_BYTES) throw fileTooLarge(MAX_UPLOAD_BYTES);
      const file = await storeFile({ name, ownerId: userIdOf(actor) }, content.bytes, MAX_UPLOAD_BYTES);
      const size = file.size ?? 0;
      await recordAudit(db(), actor, { action: "file.upload", object: file, details: { size } });
      return { id: file.id, name: file.name, size };
    });

export const operations = { upload: uploadOperation("datasets:manage", "/files") };
