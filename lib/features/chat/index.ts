import { listModels } from "./chat-models";
import * as columns from "./columns";
import { list } from "./list-conversations";
import { note, remove, update } from "./manage-conversation";
import * as messages from "./messages";
import { openQuestion, start } from "./start-conversation";
import { exportConversation, get } from "./view-conversation";
import { watch } from "./watch-conversation";

export { requireModels } from "./chat-models";
export { changeConversation, type Loaded, partOf } from "./find-conversation";
export { settledReply } from "./manage-conversation";
export { startConversation } from "./start-conversation";

export const operations = {
  models: listModels,
  list,
  start,
  openQuestion,
  get,
  watch,
  export: exportConversation,
  update,
  remove,
  note,
  ...messages,
  ...columns,
};
