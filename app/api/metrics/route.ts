export { serveMetrics as GET } from "@/lib/web/metrics";

export const dynamic = "force-dynamic";
