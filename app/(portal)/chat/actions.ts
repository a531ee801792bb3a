"use server";

import { asAction } from "@/lib/web/action";
import { api } from "@/lib/web/api";

// A conversation's page follows its event stream, so a change to it renders nothing again.
const streamed = { refresh: false };

export const listModels = asAction(api.chat.models, streamed);
export const startConversation = asAction(api.chat.start, streamed);
export const openQuestion = asAction(api.chat.openQuestion, streamed);
export const updateConversation = asAction(api.chat.update, streamed);
export const deleteConversation = asAction(api.chat.remove, streamed);
export const editMessage = asAction(api.chat.edit, streamed);
export const regenerate = asAction(api.chat.regenerate, streamed);
export const stop = asAction(api.chat.stop, streamed);
export const addModels = asAction(api.chat.addModels, streamed);
export const removeModel = asAction(api.chat.removeModel, streamed);
export const saveNote = asAction(api.chat.note, streamed);
export const castVote = asAction(api.votes.cast, streamed);
export const saveCorrection = asAction(api.votes.correct, streamed);
export const replaySet = asAction(api.promptSets.replay, streamed);
export const createSet = asAction(api.promptSets.create);
export const updateSet = asAction(api.promptSets.update);
export const deleteSet = asAction(api.promptSets.remove);
export const buildPreferences = asAction(api.votes.buildPreferences);
