/** Such as "mmlu", "mmlu and gsm8k" or "mmlu and 3 more". */
export function nameList(names: string[]): string {
  return names.length > 2 ? `${names[0]} and ${names.length - 1} more` : names.join(" and ");
}
