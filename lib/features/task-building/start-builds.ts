import { eq } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { datasets } from "@/db/schema/datasets";
import { taskBuilds } from "@/db/schema/task-building";
import { nameOf, requirePermission } from "@/lib/core/access/actor";
import { invalidField, Refusal } from "@/lib/core/errors";
import { FORM_NAMES, FORMS } from "@/lib/core/task-building/forms";
import { findCorpus } from "@/lib/features/corpus";
import { readModel, requireClearance } from "@/lib/features/models";
import { modelFor } from "@/lib/features/synthesis";
import { requireFreeTaskName } from "@/lib/features/tasks";
import { recordAudit } from "@/lib/platform/audit";
import { startJob } from "@/lib/platform/jobs/lifecycle";
import { operation } from "@/lib/platform/operation";
import { chooseDocuments } from "./read-sources";
import { type BuildRequest, buildRequest, buildSummary } from "./schemas";

const nameTaken = (holder: string, name: string) =>
  new Refusal("conflict", `${holder} is already named "${name}". Choose another name.`, {
    details: { field: "name" },
  });

async function castFor({ forms, generator, judge, clearedUrls }: BuildRequest) {
  const written = forms.find((form) => FORMS[form].needsModel);
  if (!written) return undefined;
  if (!generator)
    throw invalidField("generator", `Choose a model to write the form "${FORMS[written].label}".`);
  const cast = {
    generator: await modelFor("generator", generator),
    judge: await modelFor("judge", judge || generator),
  };
  await requireClearance([await readModel(cast.generator.id), await readModel(cast.judge.id)], clearedUrls);
  return cast;
}

export const start = operation("tasks:manage")
  .route({
    method: "POST",
    path: "/task-builds",
    summary: "Start building close-hold tasks from a corpus, one for each form",
    successStatus: 201,
  })
  .input(buildRequest)
  .output(z.array(buildSummary.pick({ id: true, name: true, form: true })))
  .handler(async ({ input, context }) => {
    const { actor } = context;
    const { size, seed, clearedUrls } = input;
    if (clearedUrls.length > 0) requirePermission(actor, "host:operate");
    const corpus = await findCorpus(actor, input.corpus);
    const source = {
      corpusId: corpus.id,
      corpusName: corpus.name,
      reservedOnly: input.documents === "reserved",
    };
    await chooseDocuments(source);
    const cast = await castFor(input);
    const wanted = FORM_NAMES.filter((form) => input.forms.includes(form)).map((form) => ({
      form,
      name: `${input.name}-${form}`,
    }));
    for (const { name } of wanted) {
      await requireFreeTaskName(name);
      if (await db().$count(datasets, eq(datasets.name, name))) throw nameTaken("A dataset", name);
    }
    return db().transaction(async (tx) => {
      const started = [];
      for (const { form, name } of wanted) {
        const { id } = await startJob(tx, context, "build-task", {});
        const models = FORMS[form].needsModel ? cast : undefined;
        const added = await tx
          .insert(taskBuilds)
          .values({ id, name, form, size, seed, clearedUrls, createdBy: nameOf(actor), ...source, ...models })
          .onConflictDoNothing()
          .returning({ id: taskBuilds.id });
        if (added.length === 0) throw nameTaken("Another build", name);
        const names = { corpus: corpus.name, generator: models?.generator.name, judge: models?.judge.name };
        const details = { ...names, documents: input.documents, clearedUrls };
        await recordAudit(tx, actor, { action: "task-build.start", object: { id, name }, details });
        started.push({ id, name, form });
      }
      return started;
    });
  });
