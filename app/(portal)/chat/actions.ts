"use server";

import { asAction } from "@/lib/web/action";
import { api } from "@/lib/web/api";

// A conversation's page follows its event stream, so a change to it renders nothing again.

export const listModels = asAction(api.chat.models, { refresh: false });
export const startConversation = asAction(api.chat.start, { refresh: false });
export const openQuestion = asAction(api.chat.openQuestion, { refresh: false });
export const updateConversation = asAction(api.chat.update, { refresh: false });
export const deleteConversation = asAction(api.chat.remove, { refresh: false });
export const editMessage = asAction(api.chat.edit, { refresh: false });
export const regenerate = asAction(api.chat.regenerate, { refresh: false });
export const stop = asAction(api.chat.stop, { refresh: false });
export const addModels = asAction(api.chat.addModels, { refresh: false });
export const removeModel = asAction(api.chat.removeModel, { refresh: false });
export const saveNote = asAction(api.chat.note, { refresh: false });
export const castVote = asAction(api.votes.cast, { refresh: false });
export const saveCorrection = asAction(api.votes.correct, { refresh: false });
export const replaySet = asAction(api.promptSets.replay, { refresh: false });
export const createSet = asAction(api.promptSets.create);
export const updateSet = asAction(api.promptSets.update);
export const deleteSet = asAction(api.promptSets.remove);
export const buildPreferences = asAction(api.votes.buildPreferences);
export const deletePreferences = asAction(api.datasets.deleteTrainingData);
