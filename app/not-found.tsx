import { SearchX } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export default function NotFound() {
  return (
    <div className="mx-auto max-w-xl px-4 py-24">
      <EmptyState
        icon={<SearchX />}
        title="Page not found"
        heading="h1"
        action={<ButtonLink href="/">Go to the home page</ButtonLink>}
      >
        Nothing is at this address, or it has not been shared with you.
      </EmptyState>
    </div>
  );
}
