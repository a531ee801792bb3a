import { SearchX } from "lucide-react";
import { ButtonLink } from "./button";
import { EmptyState } from "./empty-state";

export function PageNotFound() {
  return (
    <div className="py-16">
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
