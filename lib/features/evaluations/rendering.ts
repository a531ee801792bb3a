import { invalidField } from "@/lib/core/errors";
import type { TaskDefinition } from "@/lib/core/harness/definition";
import { rotationRefusal, shotsFor } from "@/lib/core/harness/question-builder";
import type { Rendering } from "@/lib/features/tasks";
import type { EvaluationSettings } from "./schemas";

export function renderingFor(
  definition: TaskDefinition,
  { shots, rotate = false }: EvaluationSettings,
): Rendering {
  const obstacle = rotate && rotationRefusal(definition);
  if (obstacle) throw invalidField("rotate", obstacle);
  return { shots: shotsFor(definition, shots), rotate };
}
