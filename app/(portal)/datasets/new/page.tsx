import { PageHeader } from "@/components/ui/page-header";
import { LinkTabs } from "@/components/ui/tabs";
import { api } from "@/lib/web/api";
import { FileImport } from "./_components/file-import";
import { HubImport } from "./_components/hub-import";

export const metadata = { title: "Import a dataset" };

type Query = Partial<Record<"name" | "split" | "existing" | "from", string | string[]>>;

export default async function ImportPage({ searchParams }: { searchParams: Promise<Query> }) {
  const query = await searchParams;
  const [name, split] = [query.name, query.split].map((value) => [value].flat()[0] || undefined);
  const given = { name, split, existing: query.existing === "append" ? ("append" as const) : undefined };
  const kept = Object.entries(given).filter((entry): entry is [string, string] => entry[1] !== undefined);
  const tab = (label: string, from: string) => ({
    label,
    href: `/datasets/new?${new URLSearchParams([...kept, ["from", from]])}`,
    current: (query.from === "hub") === (from === "hub"),
  });
  const Import = query.from === "hub" ? HubImport : FileImport;
  return (
    <>
      <PageHeader
        title={
          name
            ? `${given.existing ? "Add to" : "Supply the data for"} ${name}`
            : "Import a dataset or an exam"
        }
        description={!name && "An exam becomes a question bank with a task of its own, ready to evaluate."}
        back={{ href: "/datasets", label: "Datasets" }}
      />
      <LinkTabs label="Source" tabs={[tab("From files", "files"), tab("From the Hugging Face Hub", "hub")]} />
      <Import key={String(kept)} given={given} datasets={await api.datasets.list({})} />
    </>
  );
}
