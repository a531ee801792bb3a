export { serveProviderCallback as GET } from "@/lib/web/provider-callback";
