export interface QuestionsQuery {
  first: number;
  second: number;
  change: "gained" | "lost";
  subject?: string;
  after?: number;
}

export function questionsHref(query: QuestionsQuery): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  return `/compare/questions?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}
