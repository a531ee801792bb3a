import { Plus, RadioTower } from "lucide-react";
import Link from "next/link";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { SelectField, TextField } from "@/components/ui/field";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { PlainTable } from "@/components/ui/plain-table";
import { Time } from "@/components/ui/time";
import { can } from "@/lib/core/access/actor";
import { SERVINGS_A_PAGE, type ServingSummary } from "@/lib/features/serving/schemas";
import { api, currentUser } from "@/lib/web/api";
import { ServingStatus } from "./_components/serving-status";

export const metadata = { title: "Serving" };

type Query = { search?: string; sort?: "newest" | "name"; page?: string };

function rowOf(serving: ServingSummary) {
  const end = serving.finishedAt ?? serving.slurm?.endsAt;
  const cells = [
    <Link key="name" prefetch={false} href={`/admin/serving/${serving.id}`} className="link">
      {serving.name}
    </Link>,
    serving.cluster.name,
    serving.owner,
    serving.gpus,
    <ServingStatus key="status" serving={serving} />,
    end && <Time key="end" value={end} />,
  ];
  return { key: serving.id, cells };
}

export default async function ServingsPage({ searchParams }: { searchParams: Promise<Query> }) {
  const { search = "", sort = "newest", page = "1" } = await searchParams;
  const { servings, total } = await api.serving.list({ search, sort, page });
  const number = Number(page);
  const hrefOf = (wanted: number) =>
    `/admin/serving?${new URLSearchParams({ search, sort, page: String(wanted) })}`;
  const isEmpty = total === 0 && !search && number === 1;
  const serve = can(await currentUser(), "training:manage") && (
    <ButtonLink href="/admin/serving/new" icon={<Plus />}>
      Serve a model
    </ButtonLink>
  );
  return (
    <>
      <PageHeader
        title="Serving"
        description="Models that run on a cluster for a limited time. Each keeps its scores when its job ends."
        actions={!isEmpty && serve}
      />
      {!isEmpty && (
        <form className="flex flex-wrap items-end gap-3">
          <TextField label="Search" name="search" type="search" defaultValue={search} className="w-72" />
          <SelectField label="Order" name="sort" defaultValue={sort}>
            <option value="newest">Running, then newest</option>
            <option value="name">By name</option>
          </SelectField>
          <Button type="submit" variant="secondary">
            Show
          </Button>
        </form>
      )}
      <Card flush>
        {servings.length === 0 ? (
          <EmptyState
            icon={<RadioTower />}
            title={isEmpty ? "Nothing has been served yet" : "Nothing matches"}
            action={isEmpty && serve}
          />
        ) : (
          <PlainTable
            text
            label="Served models"
            head={["Model", "Cluster", "Trainer", "GPUs", "Status", "Until"]}
            rows={servings.map(rowOf)}
          />
        )}
      </Card>
      <Pager
        previous={number > 1 ? hrefOf(number - 1) : null}
        next={number * SERVINGS_A_PAGE < total ? hrefOf(number + 1) : null}
      />
    </>
  );
}
