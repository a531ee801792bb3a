/** Lines of Axolotl's log that mean that a stage cannot learn what was asked. Some of them are only warnings. */
export const RECIPE_FAULTS: { pattern: RegExp; cause: string }[] = [
  {
    pattern: /Sequence encountered with \d+ tokens|Sample exceeds configured sequence_len \(\d/,
    cause:
      'A row is longer than the sequence length. Raise the length, or add "excess_length_strategy: drop" to the further settings to leave such rows out.',
  },
  {
    pattern: /EO[ST] token '[^{]*' not found in chat_template/,
    cause:
      "The chat template does not end a turn with the model's end token, so the model would not learn to stop. Name the template's token under eot_tokens in the further settings, or choose the plain template.",
  },
  {
    pattern: /tokenizer's chat_template is null/,
    cause: "The model has no chat template of its own. Choose the plain one.",
  },
  {
    pattern: /Dropped \d+ samples with no trainable tokens/,
    cause:
      "The chat template hides the replies of some rows, which Axolotl left out. Choose the plain template.",
  },
];
