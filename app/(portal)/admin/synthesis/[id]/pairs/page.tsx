import Form from "next/form";
import { PairCard } from "@/app/(portal)/admin/synthesis/_components/pair-card";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { SelectField } from "@/components/ui/field";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { CATEGORY_LABELS, type Category } from "@/lib/core/synthesis/categories";
import { countIn, PAIR_STATES, type PairState, STATE_NAMES } from "@/lib/core/synthesis/outcomes";
import { figure } from "@/lib/core/text/numbers";
import { api } from "@/lib/web/api";

export const metadata = { title: "Review pairs" };

interface Props {
  params: Promise<{ id: string }>;
  searchParams: Promise<{ state?: PairState; category?: Category; after?: string }>;
}

export default async function PairsPage({ params, searchParams }: Props) {
  const { id } = await params;
  const { after, state, category } = await searchParams;
  const filter = { ...(state && { state }), ...(category && { category }) };
  const [set, { pairs, next }] = await Promise.all([
    api.synthesis.get({ id }),
    api.synthesis.pairs({ id, ...filter, after }),
  ]);
  const page = `/admin/synthesis/${set.id}/pairs`;
  const first = `${page}?${new URLSearchParams(filter)}`;
  const tallies = Object.entries(set.tally).flatMap(([name, tally]) =>
    !category || name === category ? tally : [],
  );
  return (
    <>
      <PageHeader
        back={{ href: `/admin/synthesis/${set.id}`, label: set.name ?? "Trial" }}
        title="Review pairs"
        description="Review is optional: a pair that passed is used unless you reject it."
      />
      <Form key={first} action={page} prefetch={false} className="flex flex-wrap items-end gap-3">
        <SelectField label="State" name="state" defaultValue={state}>
          <option value="">Any</option>
          {STATE_NAMES.map((name) => (
            <option key={name} value={name}>
              {PAIR_STATES[name]}
            </option>
          ))}
        </SelectField>
        <SelectField label="Category" name="category" defaultValue={category}>
          <option value="">Any</option>
          {set.recipe.categories.map((name) => (
            <option key={name} value={name}>
              {CATEGORY_LABELS[name]}
            </option>
          ))}
        </SelectField>
        <Button type="submit" variant="secondary">
          Show
        </Button>
      </Form>
      {pairs.map((pair) => (
        <PairCard key={`${first} ${pair.id}`} stored={pair} setId={set.name === null ? undefined : set.id} />
      ))}
      {pairs.length === 0 && (
        <Card flush>
          <EmptyState title="No such pairs" />
        </Card>
      )}
      <Pager first={after && first} next={next === null ? null : `${first}&after=${next}`}>
        {pairs.length} of {figure(countIn(tallies, state ? [state] : STATE_NAMES))}
      </Pager>
    </>
  );
}
