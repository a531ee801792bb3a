export { outboundFetch } from "./outbound-fetch";
export { parseJson, readJson } from "./read-body";
export { OutboundFailure, type OutboundOptions, type Reply, type Sensitivity } from "./request";
export { send, sendForJson } from "./send";
