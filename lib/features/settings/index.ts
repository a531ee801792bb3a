import { get, saveDocumentSites, saveMarkings } from "./site-settings";

export { exportMarking, markedFileName } from "./marking";
export { describeSettings } from "./site-settings";
export { readSettings, type StoredSettings, writeSetting } from "./store";

export const operations = { get, saveDocumentSites, saveMarkings };
