import type { Area } from "@/lib/core/harness/definition";
import { type Estimate, meanOf } from "@/lib/core/stats/intervals";
import type { BoardRow, BoardTask } from "./schemas";

/** Each shown task weighs the same. Whoever lacks one of an average's tasks gets no such average. */
export function averagesOf(
  tasks: Pick<BoardTask, "averaged" | "area">[],
  scores: (Estimate | null)[],
): Pick<BoardRow, "average" | Area> {
  function averageIn(area?: Area) {
    const wanted = scores.filter((_, at) => tasks[at]?.averaged && (!area || tasks[at].area === area));
    const present = wanted.filter((score) => score !== null);
    return present.length > 0 && present.length === wanted.length ? meanOf(present) : null;
  }
  return { average: averageIn(), domain: averageIn("domain"), general: averageIn("general") };
}
