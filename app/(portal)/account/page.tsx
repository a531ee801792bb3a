import { Card } from "@/components/ui/card";
import { Facts } from "@/components/ui/facts";
import { PageHeader } from "@/components/ui/page-header";
import { Time } from "@/components/ui/time";
import { type ListPageProps, pageOf } from "@/lib/core/listing";
import { api } from "@/lib/web/api";
import { RoleBadges } from "../_components/role-badges";
import { ChangePassword, ConnectProvider } from "./_components/sign-in-forms";
import { Tokens } from "./_components/tokens";

export const metadata = { title: "Account" };

export default async function AccountPage({ searchParams }: ListPageProps) {
  const [me, tokens] = await Promise.all([api.accounts.me(), api.accounts.listTokens()]);
  const listed = pageOf(tokens, await searchParams, {
    text: ({ name, roles }) => [name, ...roles],
    sorts: {
      name: ({ name }) => name,
      "-used": ({ lastUsedAt }) => lastUsedAt,
      expires: ({ expiresAt }) => expiresAt,
    },
  });
  const ways = me.signsInWith.map((way) => (way === "oidc" ? me.providerLabel : "Password"));
  const hasPassword = me.signsInWith.includes("password");
  return (
    <>
      <PageHeader title="Account" />
      <div className="grid items-start gap-6 lg:grid-cols-2">
        <Card
          title="Profile"
          actions={
            hasPassword &&
            me.providerLabel &&
            !me.signsInWith.includes("oidc") && <ConnectProvider label={me.providerLabel} />
          }
        >
          <Facts
            facts={{
              Name: me.name,
              Email: me.email,
              Roles: <RoleBadges roles={me.roles} />,
              "Signs in with": ways.join(", "),
              "Previous sign-in": me.previousSignInAt ? <Time value={me.previousSignInAt} /> : "None",
            }}
          />
        </Card>
        {hasPassword && <ChangePassword rule={me.passwordRule} />}
      </div>
      <Tokens {...listed} roles={me.roles} />
    </>
  );
}
