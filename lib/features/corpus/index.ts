import { cancel, create, read, remove, watch } from "./change-corpus";
import { decide } from "./decide";
import { get, list } from "./describe-corpus";
import { reservable, reserve, reserved, unreserve } from "./reserve";
import { offer, upload } from "./upload";
import { exportCorpus, search } from "./use-corpus";
import { document, documents, original } from "./view-documents";

export { type Corpus, findCorpus } from "./find-corpus";
export {
  type Chunk,
  chunksById,
  documentType,
  ofTypes,
  readChunks,
  usableChunk,
  usableDocument,
} from "./read-chunks";
export { readDocuments } from "./read-documents";
export { readReserving, reservedDocuments } from "./reserved";
export { searchChunks } from "./search-chunks";

export const loadIngestJob = async () => (await import("./ingest-job")).ingestJob;

export const operations = {
  list,
  create,
  get,
  remove,
  offer,
  upload,
  read,
  watch,
  cancel,
  documents,
  document,
  original,
  decide,
  reservable,
  reserved,
  reserve,
  unreserve,
  search,
  export: exportCorpus,
};
