import { eq } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { modelTrainingData } from "@/db/schema/lineage";
import { models } from "@/db/schema/models";

export type Lesson = typeof modelTrainingData.$inferSelect;

/** Gives all that a model and its ancestors were trained on, its own first. Undefined if no model has any. */
export async function readAncestry(
  on: Database = db(),
): Promise<((modelId: string) => Lesson[]) | undefined> {
  const recorded = await on.select().from(modelTrainingData).orderBy(modelTrainingData.createdAt);
  if (recorded.length === 0) return undefined;
  const all = await on.select({ id: models.id, name: models.name, parentId: models.parentId }).from(models);
  const byId = new Map(all.map((model) => [model.id, model]));
  const known = new Map<string, Lesson[]>();
  return function lessonsOf(modelId): Lesson[] {
    let lessons = known.get(modelId);
    if (lessons) return lessons;
    const own = recorded.filter((lesson) => lesson.modelId === modelId);
    known.set(modelId, own);
    const parent = byId.get(byId.get(modelId)?.parentId ?? "");
    const inherited = parent ? lessonsOf(parent.id) : [];
    lessons = own.concat(
      inherited
        .filter(({ versionId }) => !own.some((lesson) => lesson.versionId === versionId))
        .map((lesson) => ({ ...lesson, inheritedFrom: lesson.inheritedFrom ?? parent?.name ?? null })),
    );
    known.set(modelId, lessons);
    return lessons;
  };
}

/** Copies all that an ancestor was trained on to a model, which then keeps it whatever becomes of the link. */
export async function inheritLineage(tx: Database, ancestorId: string, modelId: string): Promise<void> {
  const [ancestor] = await tx.select({ name: models.name }).from(models).where(eq(models.id, ancestorId));
  for (const lesson of (await readAncestry(tx))?.(ancestorId) ?? []) {
    const inheritedFrom = lesson.inheritedFrom ?? ancestor?.name;
    await tx
      .insert(modelTrainingData)
      .values({ ...lesson, modelId, inheritedFrom })
      .onConflictDoNothing();
  }
}

/** Before a model is deleted, so that its children's scores keep their marks. */
export async function bequeathLineage(tx: Database, modelId: string): Promise<void> {
  for (const child of await tx.select({ id: models.id }).from(models).where(eq(models.parentId, modelId)))
    await inheritLineage(tx, modelId, child.id);
}
