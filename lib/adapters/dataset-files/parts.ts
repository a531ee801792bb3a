/** What the readers of a corpus's documents share with those of datasets. */
export { OpenFile, withUnpacked } from "./bytes";
export { CLUTTER, inspect, listFolder } from "./folder-files";
export { LIMITS } from "./limits";
export { attribute, readXml } from "./office-xml";
export { badFile } from "./refusals";
export type { DataFile } from "./source";
export { readWholeText } from "./text";
export { bodyPart, WordText } from "./word";
export { readNumbering } from "./word-numbering";
export { type Archive, fromArchive } from "./zip";
