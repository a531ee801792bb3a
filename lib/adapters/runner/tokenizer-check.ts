/**
 * A wrong tokenizer changes scores without any error. So a converted file carries a sample text with
 * the tokens that the model's own tokenizer gives it, and the runner loads it only if it gets the same.
 */
export interface TokenizerCheck {
  text: string;
  tokens: number[];
}

export const TOKENIZER_CHECK_KEY = ["milbench", "tokenizer_check"] as const;

/** Contractions, digits, runs of white space, punctuation and other scripts: where tokenizers part ways. */
export const TOKENIZER_SAMPLE = [
  "The unit's convoy DIDN'T leave at 0430; they'll cover 1,234,567.89 km in 12 days (FM 3-90, para. 4.2).",
  "Question: which?\nA. one\nB.  two \n\n\nC.\tthree\r\nD. $40/h -> 75%\nAnswer: B",
  "def f(x):\n    return x**2  # camelCase_name\n\n  ",
  "naïve café Straße — “quoted” Привет 你好，世界 مرحبا 🙂 end",
].join("\n");
