import { Plus } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";

export function NewEvaluationButton() {
  return (
    <ButtonLink href="/evaluations/new" icon={<Plus />}>
      New evaluation
    </ButtonLink>
  );
}
