import { ConsentGate } from "@/app/(public)/_components/consent-gate";
import { EntryCard } from "@/app/(public)/_components/entry-card";
import { LinkForm, ProviderButton } from "@/app/(public)/_components/entry-forms";
import { ButtonLink } from "@/components/ui/button";
import { describeLink } from "@/lib/features/accounts";
import { PROVIDER_REFUSALS } from "@/lib/features/accounts/schemas";
import { entrance } from "@/lib/web/entrance";

export const metadata = { title: "Welcome" };

interface Props {
  params: Promise<{ code: string }>;
  searchParams: Promise<{ expired?: string }>;
}

const WORDS = {
  first: { title: "Create the first account", intro: "It holds every role, and can invite everyone else." },
  invited: { title: "Set up your sign-in", intro: "This link works once." },
  expired: { title: "Choose a new password", intro: "Your password has expired." },
};

/** Opening a link does not use it up, so a mail scanner that follows it does no harm. */
export default async function WelcomePage({ params, searchParams }: Props) {
  const [{ code }, { expired }, site] = await Promise.all([params, searchParams, entrance()]);
  const link = await describeLink(code);
  if (!link) {
    return (
      <EntryCard title="This link no longer works" intro={PROVIDER_REFUSALS["spent-link"]}>
        <ButtonLink href="/sign-in" className="w-full">
          Go to sign-in
        </ButtonLink>
      </EntryCard>
    );
  }
  const entry = { noticeAccepted: site.consentNotice !== "" };
  return (
    <ConsentGate notice={site.consentNotice}>
      <EntryCard {...WORDS[link.email ? (expired ? "expired" : "invited") : "first"]}>
        {site.passwords && <LinkForm entry={entry} code={code} email={link.email} rule={site.passwordRule} />}
        {site.providerLabel && link.email && (
          <ProviderButton entry={entry} label={site.providerLabel} linkCode={code} />
        )}
      </EntryCard>
    </ConsentGate>
  );
}
