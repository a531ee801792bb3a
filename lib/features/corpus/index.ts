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
export { searchChunks } from "./search-chunks";
