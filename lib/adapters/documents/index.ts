export type { ReadDocument } from "./read-document";
export { READERS, readInThread } from "./reader-pool";
