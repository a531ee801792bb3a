export type { Banner } from "./classification-frame";
export { EntryFrame } from "./entry-frame";
export { Shell } from "./shell";
