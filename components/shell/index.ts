export { EntryFrame } from "./entry-frame";
export { Shell } from "./shell";
