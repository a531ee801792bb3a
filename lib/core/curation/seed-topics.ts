/** Table 5 of Ruiz and Sell, "Fine-Tuning and Evaluating Open-Source Large Language Models for the Army Domain". */
export const ARMY_SEED_TOPICS = readSeedTopics(`
  leadership, administration, rules, regulations, judge, spends
  military operations, organization, fires, attack, ballistic, deterrent, jungle, fish, poisonous, barracuda
  equipment, technology, helicopter, aircraft, airplane, boat, ship, vehicle, missile, cruise, warhead, stryker
  training, education, simulation, doctrine
  logistics, supply chain, BSB
  strategy, tactics, intelligence, reconnaissance, joint, jtf
  personnel, recruitment, retirement, health, safety, workforce
  international, foreign, affairs, relations, diplomacy`);

/** A line for each topic, with its keywords between commas, semicolons or tabs. */
export function readSeedTopics(text: string): string[][] {
  return text
    .split(/[\r\n]+/)
    .map((line) => line.split(/[,;\t]/).flatMap((keyword) => keyword.trim() || []))
    .filter((keywords) => keywords.length > 0);
}

export const writeSeedTopics = (topics: string[][]) => topics.map((words) => words.join(", ")).join("\n");
