import { Card } from "@/components/ui/card";
import { PageHeader } from "@/components/ui/page-header";
import { api } from "@/lib/web/api";
import { InviteButton } from "./_components/link-dialogs";
import { UsersTable } from "./_components/users-table";

export const metadata = { title: "Users" };

export default async function UsersPage() {
  const [users, me] = await Promise.all([api.accounts.listUsers(), api.accounts.me()]);
  return (
    <>
      <PageHeader
        title="Users"
        description="People join by one-time link, or through the identity provider's groups. Changes take effect at once."
        actions={<InviteButton />}
      />
      <Card flush>
        <UsersTable users={users} ownId={me.id} />
      </Card>
    </>
  );
}
