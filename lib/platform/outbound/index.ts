export { outboundFetch } from "./outbound-fetch";
export { parseJson, readJson, readText } from "./read-body";
export {
  OutboundFailure,
  type OutboundOptions,
  type OutboundRequest,
  type Reply,
  type Sensitivity,
} from "./request";
export { type JsonReply, send, sendForJson } from "./send";
