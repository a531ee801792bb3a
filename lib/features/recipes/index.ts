import { checkData } from "./check-data";
import { listData } from "./list-data";
import { listTrained } from "./list-trained";

export { acceptRecipe } from "./accept-recipe";
export { gateJob } from "./gate-check";
export { gateState, passGate, requirePassedGate } from "./pass-gate";
export { openStageData } from "./stage-data";

export const operations = { data: listData, checkData, trainedModels: listTrained };
