import { PageHeader } from "@/components/ui/page-header";
import { api } from "@/lib/web/api";
import { MarkingsForm } from "./_components/markings-form";
import { ProviderForm } from "./_components/provider-form";
import { SignInForm } from "./_components/sign-in-form";
import { SitesForm } from "./_components/sites-form";

export const metadata = { title: "Settings" };

export default async function SettingsPage() {
  const { signIn, markings, provider, callbackUrl, documentSites } = await api.settings.get();
  return (
    <>
      <PageHeader title="Settings" description="These apply to everyone, as soon as they are saved." />
      <div className="grid items-start gap-6 xl:grid-cols-2">
        <div className="min-w-0 space-y-6">
          <MarkingsForm markings={markings} />
          <SignInForm settings={signIn} />
          <SitesForm sites={documentSites} />
        </div>
        <ProviderForm provider={provider} callbackUrl={callbackUrl} />
      </div>
    </>
  );
}
