import { Download, Search } from "lucide-react";
import Form from "next/form";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { SelectField, TextField } from "@/components/ui/field";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import type { AuditFilter } from "@/lib/features/audit-log/schemas";
import { api } from "@/lib/web/api";
import { RecordsTable } from "./_components/records-table";

export const metadata = { title: "Audit log" };

const PAGE = "/admin/audit-log";
const EXPORTS = { csv: "Export CSV", jsonl: "Export JSON Lines" };

type Query = Partial<Record<keyof AuditFilter | "before" | "sort", string>>;

export default async function AuditLogPage({ searchParams }: { searchParams: Promise<Query> }) {
  const { before, ...asked } = await searchParams;
  const filter = Object.fromEntries(Object.entries(asked).filter(([, value]) => value));
  const query = (more: Record<string, string> = {}) => new URLSearchParams({ ...filter, ...more });
  const { records, next } = await api.auditLog.search({
    ...filter,
    before: before ? Number(before) : undefined,
  });
  return (
    <>
      <PageHeader
        title="Audit log"
        description="Sign-ins, refusals, changes, views of questions and exports. Nobody can edit or delete a record."
        actions={Object.entries(EXPORTS).map(([format, label]) => (
          <ButtonLink
            key={format}
            download
            variant="secondary"
            icon={<Download />}
            href={`/api/v1/audit-log/export?${query({ format })}`}
          >
            {label}
          </ButtonLink>
        ))}
      />
      <Form
        key={String(query())}
        action={PAGE}
        prefetch={false}
        className="flex flex-wrap items-end gap-3 print:hidden"
      >
        <TextField
          label="Search"
          name="text"
          type="search"
          maxLength={200}
          placeholder="User, action, object or address"
          defaultValue={filter.text}
          className="grow basis-64"
        />
        <SelectField label="Outcome" name="outcome" defaultValue={filter.outcome}>
          <option value="">Any</option>
          <option value="done">Done</option>
          <option value="refused">Refused</option>
        </SelectField>
        <TextField label="From (UTC)" name="from" type="date" max="9999-12-31" defaultValue={filter.from} />
        <TextField label="To (UTC)" name="to" type="date" max="9999-12-31" defaultValue={filter.to} />
        <SelectField label="Order" name="sort" defaultValue={filter.sort}>
          <option value="">Newest first</option>
          <option value="time">Oldest first</option>
        </SelectField>
        <Button type="submit" icon={<Search />}>
          Search
        </Button>
      </Form>
      <Card flush>
        <RecordsTable records={records} />
      </Card>
      <Pager
        first={before && `${PAGE}?${query()}`}
        next={next ? `${PAGE}?${query({ before: String(next) })}` : null}
      />
    </>
  );
}
