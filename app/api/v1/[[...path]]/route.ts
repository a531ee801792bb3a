import { serveRest } from "@/lib/web/rest";

export const dynamic = "force-dynamic";

export {
  serveRest as GET,
  serveRest as HEAD,
  serveRest as OPTIONS,
  serveRest as POST,
  serveRest as PUT,
  serveRest as PATCH,
  serveRest as DELETE,
};
