import { Server } from "lucide-react";
import { PendingRequests } from "@/app/(portal)/models/_components/pending-requests";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { List } from "@/components/ui/list";
import { PageHeader } from "@/components/ui/page-header";
import { can } from "@/lib/core/access/actor";
import { type ListPageProps, pageOf } from "@/lib/core/listing";
import { api, currentUser } from "@/lib/web/api";
import { ProposeServer, RegisterServer } from "./_components/server-dialogs";
import { ServerTable } from "./_components/server-table";

export const metadata = { title: "Servers" };

export default async function ServersPage({ searchParams }: ListPageProps) {
  const manages = can(await currentUser(), "servers:manage");
  // An administrator finds proposals among the requests.
  const servers = (await api.servers.list()).filter(({ approved }) => approved || !manages);
  const { list, rows } = pageOf(servers, await searchParams, {
    text: ({ url, models }) => [url, ...models.map(({ name }) => name)],
    sorts: {
      url: ({ url }) => url,
      "-models": ({ models }) => models.length,
      "-clearance": ({ clearance }) => clearance?.at ?? "",
    },
  });
  return (
    <>
      <PageHeader
        title="Servers"
        description="A server sees every question that it is asked, so close-hold questions go only to those that an administrator has cleared."
        actions={manages ? <RegisterServer /> : <ProposeServer />}
      />
      <PendingRequests />
      <List
        list={list}
        of="servers"
        empty={
          <EmptyState icon={<Server />} title="No servers yet">
            {manages ? "Register" : "Propose"} one that runs vLLM, SGLang, llama.cpp, Ollama, TGI or any
            OpenAI-compatible API. Models on the built-in runner need none.
          </EmptyState>
        }
      >
        <Card flush>
          <ServerTable servers={rows} manages={manages} />
        </Card>
      </List>
    </>
  );
}
