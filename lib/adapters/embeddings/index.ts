export { BUILT_IN_EMBEDDER, fetchEmbeddingModel } from "./built-in-model";
export { embedOnServer } from "./server";
export { inThread } from "./thread";
