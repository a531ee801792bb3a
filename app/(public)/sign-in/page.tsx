import { redirect } from "next/navigation";
import { Callout } from "@/components/ui/callout";
import { PROVIDER_REFUSALS } from "@/lib/features/accounts/schemas";
import { visitor } from "@/lib/web/api";
import { entrance } from "@/lib/web/entrance";
import { localPath } from "@/lib/web/local-path";
import { ConsentGate } from "../_components/consent-gate";
import { EntryCard } from "../_components/entry-card";
import { PasswordForm, ProviderButton } from "../_components/entry-forms";

export const metadata = { title: "Sign in" };

const ERRORS = new Map(
  Object.entries({ ...PROVIDER_REFUSALS, rate: "Too many sign-ins have failed from here. Wait a minute." }),
);
const PROVIDER_FAILED =
  "Signing in through the identity provider failed. Try again, or tell an administrator.";

type Query = Partial<Record<"next" | "error" | "ended", string>>;

export default async function SignInPage({ searchParams }: { searchParams: Promise<Query> }) {
  const { next, error, ended } = await searchParams;
  if (!error && (await visitor())) redirect(localPath(next));
  const { consentNotice, passwords, providerLabel } = await entrance();
  const entry = { next: localPath(next), noticeAccepted: consentNotice !== "" };
  return (
    <>
      {error && <Callout tone="danger">{ERRORS.get(error) ?? PROVIDER_FAILED}</Callout>}
      {ended && (
        <Callout>
          {ended === "sign-out" ? "You have signed out." : "Your session has ended. Sign in again to go on."}
        </Callout>
      )}
      <ConsentGate notice={consentNotice}>
        <EntryCard title="Sign in">
          {passwords && <PasswordForm entry={entry} />}
          {providerLabel && <ProviderButton entry={entry} label={providerLabel} />}
          <p className="text-muted text-xs">
            No account, or locked out? An administrator can give you a one-time link. On a new portal, the
            first link is printed where it was started.
          </p>
        </EntryCard>
      </ConsentGate>
    </>
  );
}
