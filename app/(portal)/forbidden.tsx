import { Lock } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export default function Forbidden() {
  return (
    <div className="py-16">
      <EmptyState
        icon={<Lock />}
        title="You do not have access to this page"
        heading="h1"
        action={<ButtonLink href="/">Go to the home page</ButtonLink>}
      >
        Your roles do not allow it. If your work needs it, ask an administrator.
      </EmptyState>
    </div>
  );
}
