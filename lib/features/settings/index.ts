export { exportMarking, markedFileName } from "./marking";
export { readSettings, type StoredSettings, writeSetting } from "./store";
