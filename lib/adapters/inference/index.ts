export { connectModel } from "./connect-model";
export type { CallOptions, Endpoint } from "./connection";
export { listServerModels } from "./list-models";
export { readIdentity } from "./model-facts";
export { probeModel } from "./probe-model";
export { normalizeServerUrl } from "./server-url";
export { type ReplyPiece, streamReply } from "./stream-reply";
