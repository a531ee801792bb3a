import { ServingView } from "@/app/(portal)/admin/serving/_components/serving-view";
import { can } from "@/lib/core/access/actor";
import { api, currentUser } from "@/lib/web/api";

export const metadata = { title: "Served model" };

export default async function ServingPage({ params }: { params: Promise<{ id: string }> }) {
  const user = await currentUser();
  const serving = await api.serving.get(await params);
  return (
    <ServingView
      key={serving.id}
      first={serving}
      trains={can(user, "training:manage")}
      manages={can(user, "clusters:manage")}
    />
  );
}
