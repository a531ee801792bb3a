import { Card } from "@/components/ui/card";
import { List } from "@/components/ui/list";
import { PageHeader } from "@/components/ui/page-header";
import { type ListPageProps, pageOf } from "@/lib/core/listing";
import { api } from "@/lib/web/api";
import { InviteButton } from "./_components/link-dialogs";
import { UsersTable } from "./_components/users-table";

export const metadata = { title: "Users" };

export default async function UsersPage({ searchParams }: ListPageProps) {
  const [users, me] = await Promise.all([api.accounts.listUsers(), api.accounts.me()]);
  const { list, rows } = pageOf(users, await searchParams, {
    text: ({ name, email, status, roles }) => [name, email, status, ...roles],
    sorts: {
      user: ({ name }) => name,
      status: ({ status }) => status,
      "-seen": ({ lastSignInAt }) => lastSignInAt,
    },
  });
  return (
    <>
      <PageHeader
        title="Users"
        description="People join by one-time link, or through the identity provider's groups. Changes take effect at once."
        actions={<InviteButton />}
      />
      <List list={list} of="users">
        <Card flush>
          <UsersTable users={rows} ownId={me.id} />
        </Card>
      </List>
    </>
  );
}
