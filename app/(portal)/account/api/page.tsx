import { Download } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { List } from "@/components/ui/list";
import { PageHeader } from "@/components/ui/page-header";
import { TextBlock } from "@/components/ui/text-block";
import { type ListPageProps, pageOf } from "@/lib/core/listing";
import { requirePage } from "@/lib/web/api";
import { operationsIn } from "@/lib/web/api-reference";
import { apiDescription } from "@/lib/web/rest";
import { OperationEntry } from "./_components/operation-entry";

export const metadata = { title: "API reference" };

const EXAMPLE = 'curl -H "Authorization: Bearer $TOKEN" "$MILBENCH_URL/api/v1/account"';

const titleOf = (part: string) =>
  part
    .replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)
    .replace(/^./, (letter) => letter.toUpperCase());

export default async function ApiReferencePage({ searchParams }: ListPageProps) {
  await requirePage("account:own");
  const all = operationsIn(await apiDescription());
  const { list, rows } = pageOf(all, await searchParams, {
    text: ({ method, path, part, summary }) => [method, path, titleOf(part), summary],
    sorts: { part: ({ part, path }) => `${part} ${path}` },
  });
  return (
    <>
      <PageHeader
        title="API reference"
        back={{ href: "/account", label: "Account" }}
        description="Every path is under /api/v1, and takes one of your tokens. A refusal is JSON, with a code and a message that names the cause."
        actions={
          <ButtonLink download variant="secondary" icon={<Download />} href="/api/v1/openapi.json">
            OpenAPI description
          </ButtonLink>
        }
      />
      <TextBlock>{EXAMPLE}</TextBlock>
      <List list={list} of="operations">
        {[...new Set(rows.map(({ part }) => part))].map((part) => (
          <Card key={part} flush title={titleOf(part)}>
            <div className="divide-y">
              {rows
                .filter((operation) => operation.part === part)
                .map((operation) => (
                  <OperationEntry key={`${operation.method} ${operation.path}`} operation={operation} />
                ))}
            </div>
          </Card>
        ))}
      </List>
    </>
  );
}
