import { PageNotFound } from "@/components/ui/page-not-found";
import PublicLayout from "./(public)/layout";

export const metadata = { title: "Page not found" };

/** An address that matches no route gets no group's layout, and so would lack the banner. */
export default function NotFound() {
  return (
    <PublicLayout>
      <PageNotFound />
    </PublicLayout>
  );
}
