/** What the header of a question bank's column says of it. */

/** Any text is tried as a table, so a "header" may be a whole file on one line. */
const LONGEST_HEADER = 1000;

const plain = (header: string): string =>
  header
    .slice(0, LONGEST_HEADER)
    .replace(/\((?![a-z\d]\))[^()]*\)/gi, "")
    .normalize("NFD")
    .toLowerCase()
    .replace(/[^\p{L}\d]/gu, "");

/** In each list, the earlier name is the likelier. */
const NAMES = {
  question: `questiontext question questionstem stem itemstem itemtext questions testquestion examquestion hauptfrage
    fragetext frage pregunta enonce domanda pergunta vraag prompt problem statement query item text q`,
  answer: `answer correctanswer correct key answerkey correctoption correctchoice correctletter answerletter rightanswer
    correctresponse correctanswers keyedanswer answerindex answeridx correctindex correctanswerindex answernumber ans
    solution groundtruth groundtruthanswer gold target label answers richtigeantwort richtig losung loesung antwort wahr respuestacorrecta respuesta
    bonnereponse reponse`,
  list: "choices options answerchoices answeroptions alternatives possibleanswers answers responses",
  wrongList: "incorrectanswers wronganswers distractors",
  passage: "passage context scenario article paragraph",
};

export function columnsCalled(role: keyof typeof NAMES, headers: string[]): number[] {
  const names = headers.map(plain);
  return NAMES[role].split(/\s+/).flatMap((name) => (names.includes(name) ? [names.indexOf(name)] : []));
}

const OPTION =
  /^(?:|options?|opt|choices?|answers?|ans|answer(?:choice|option)|alternative|response|antwort|aussage|opcion|respuesta|choix|reponse|a)$/;
const WRONG = /^(?:distract[oe]r|(?:incorrect|wrong)(?:answer|option|choice)?|foil)$/;

/** The columns that are numbered or lettered in a series, such as Option A, Option B, in that order. */
export function columnSeries(role: "option" | "wrong", headers: string[]): number[] {
  const series = new Map<string, Map<number, number>>();
  for (const [column, header] of headers.entries()) {
    const [, prefix = "", digits, letter = ""] =
      /^(\D*?)(?:(\d{1,2})|([a-z]))(?:text)?$/.exec(plain(header)) ?? [];
    if (!(digits || letter) || !(role === "option" ? OPTION : WRONG).test(prefix)) continue;
    const name = `${prefix} ${Boolean(digits)}`;
    const members = series.get(name) ?? new Map<number, number>();
    const place = digits ? Number(digits) : letter.charCodeAt(0) - 96;
    if (!members.has(place)) series.set(name, members.set(place, column));
  }
  const runs = [...series.values()].map((members) => {
    const run: number[] = [];
    for (let place = members.has(0) ? 0 : 1; members.has(place); place++)
      run.push(members.get(place) as number);
    return run;
  });
  return runs.filter((run) => run.length > 1).sort((a, b) => b.length - a.length)[0] ?? [];
}
