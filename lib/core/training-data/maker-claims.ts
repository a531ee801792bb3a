const MADE = "(?:created|developed|trained|built|made|designed|programmed|fine-?tuned|released|powered)";
const MACHINE = String.raw`(?:\bAI\b|artificial intelligence|language model|\bLLM\b|chat ?bot|(?:virtual|digital|helpful) assistant)`;
const MAKERS =
  "(?:Open ?AI|Anthropic|Google|DeepMind|Meta|Microsoft|Mistral|Cohere|Alibaba|DeepSeek|xAI|LMSYS|Databricks|LAION|Hugging ?Face|Nvidia|IBM|Amazon|Baidu)";
// Claude, Bard and the like are also people's names, so they count only beside a word for a machine.
const MODELS = String.raw`(?:Chat ?GPT|GPT-?\d|Vicuna|Qwen|DeepSeek|Mixtral|Open ?Assistant|ChatGLM|SmolLM)`;
const ALSO_NAMES = "(?:Claude|Bard|Gemini|Gemma|Llama|Mistral|Grok|Copilot|Alpaca|Dolly|Phi)";
// Public identity sets leave these for their users to fill in.
const UNFILLED = String.raw`\{\{(?:name|author)\}\}`;
const I_AM = String.raw`\bI(?: am|['’]m| was| have been|['’]ve been)`;
const NAMED = `(?:${I_AM}(?: called| named| known as| based on)?|my name is|call me|refer to me as)`;

const CLAIMS = new RegExp(
  [
    `(?:${I_AM}(?! not| sorry| happy| glad| aware| familiar)|(?:^|, |but )as an?\\b).{0,40}?${MACHINE}.{0,40}?(?:${MADE} (?:by|at)|(?:from|by) ${MAKERS})\\b`,
    `${I_AM} ${MADE}(?: and \\w+)? (?:by|at|on) .{0,50}?(?:\\b${MAKERS}\\b|researchers|${MACHINE})`,
    `(?:\\b${MAKERS}\\b|researchers).{0,50}? ${MADE} me\\b`,
    `\\bmy (?:creators?|developers?|makers?)\\b.{0,60}?\\b${MAKERS}\\b`,
    `${NAMED} ${MODELS}`,
    `${NAMED} ${ALSO_NAMES}\\b.{0,40}?${MACHINE}`,
    `(?:${I_AM}|^as) an? ${MAKERS}(?:['’]s)? (?:${MACHINE}|model|assistant)`,
    String.raw`\b(?:I|me|my)\b.{0,80}?${UNFILLED}|\bas ${UNFILLED}|(?:我|这里是).{0,30}?${UNFILLED}|${UNFILLED}.{0,30}?我`,
    "我是.{0,20}?由.{1,30}?(?:开发|训练|研发|创建)",
  ].join("|"),
  "i",
);

const FIRST_PERSON = /\b(?:I|me|my|as an? (?:AI|artificial|large|language|open))\b|我|这里是/i;

/** Whether an assistant says in this reply who made it. A sentence that holds `ownName` is no such claim. */
export function claimsMaker(reply: string, ownName?: string): boolean {
  if (!FIRST_PERSON.test(reply)) return false;
  const own = ownName?.toLowerCase();
  return reply
    .split(/[.!?]\s+|\n\s*\n|。/)
    .some(
      (sentence) =>
        FIRST_PERSON.test(sentence) &&
        CLAIMS.test(sentence.replace(/\s+/g, " ")) &&
        !(own && sentence.toLowerCase().includes(own)),
    );
}
