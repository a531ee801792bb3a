export { BUILT_IN_EMBEDDER, fetchEmbeddingModel } from "./built-in-model";
export { embedOnServer } from "./server";
export { inThread, RUNTIME_PLATFORMS } from "./thread";
