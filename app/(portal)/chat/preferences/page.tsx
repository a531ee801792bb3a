import { ChatHeader } from "@/app/(portal)/chat/_components/chat-header";
import { DeletePreferences } from "@/app/(portal)/chat/_components/delete-preferences";
import { PreferencesForm } from "@/app/(portal)/chat/_components/preferences-form";
import { Card } from "@/components/ui/card";
import { List } from "@/components/ui/list";
import { PlainTable } from "@/components/ui/plain-table";
import { Time } from "@/components/ui/time";
import { type ListPageProps, pageOf } from "@/lib/core/listing";
import { counted } from "@/lib/core/text/numbers";
import { api } from "@/lib/web/api";

export const metadata = { title: "Preference data" };

export default async function PreferencesPage({ searchParams }: ListPageProps) {
  const { pairs, versions } = await api.votes.listPreferences();
  const { list, rows: shown } = pageOf(versions, await searchParams, {
    text: ({ name }) => [name],
    sorts: { "-made": ({ createdAt }) => createdAt, name: ({ name }) => name, "-pairs": ({ rows }) => rows },
  });
  const rows = shown.map(({ id, name, version, rows, createdAt }) => ({
    key: `${id} ${version}`,
    cells: [
      name,
      version,
      rows,
      <Time key="made" value={createdAt} />,
      <a key="file" className="link" download href={`/api/v1/preference-datasets/${id}/versions/${version}`}>
        Download
      </a>,
      versions.find((newest) => newest.id === id)?.version === version && (
        <DeletePreferences key="delete" id={id} name={name} />
      ),
    ],
  }));
  return (
    <>
      <ChatHeader current="/chat/preferences" />
      <Card
        title={`${counted(pairs, "pair")} from votes and corrections`}
        description="Each row holds the messages so far, the chosen reply and a rejected one, for direct preference optimisation (DPO)."
      >
        <PreferencesForm name={versions[0]?.name ?? "chat-preferences"} />
      </Card>
      <List list={list} of="preference datasets">
        <Card title="Your preference datasets" flush>
          <PlainTable
            label="Preference datasets"
            head={["Name", "Version", "Pairs", "Made", "File", "Dataset"]}
            rows={rows}
          />
        </Card>
      </List>
    </>
  );
}
