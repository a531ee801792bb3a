export const chatRow = (question, answer = "So it is.") => ({
  messages: [
    { role: "system", content: "Answer with one letter." },
    { role: "user", content: question },
    { role: "assistant", content: answer },
  ],
});

const TOPICS = `Which fruit marks the depot gate?|What colour is the quartermaster's van?|Who feeds the camp goat?
Where does the night patrol rest?|Name the signal for rain.|What hangs above the mess door?|Which tree shades Range 4?
The bugler's dog is called what?|What do cooks serve on Fridays?|Pick the password for March.|Which metal lines the vault?
What sank near Pier Nine?|Who painted the water tower?|The old ferry carries ___.|What grows behind Hangar 2?
Which bird is on the medic's badge?|How is the archive heated?|What wakes the sentry?|State the tailor's favourite cloth.
Which river floods the airstrip?|What does the chaplain collect?|The motor pool smells of|Where are spare maps kept?
What was lost in the 1987 drill?|Which spice is banned aboard?|Who won the sandbag race?|What powers the east beacon?
Identify the parade mascot.|What stone paves the square?|Which moon is the radar named for?|What do recruits plant?
The colonel's pen writes in which ink?|What blocks the north tunnel?|Which game do engineers play?|What is brewed in Hut 6?
Who keeps the lighthouse key?|What flies at dusk?|Which knot secures the flag?|What fills the practice mines?|Why close the canteen?`;
const WORDS = "lime plum oak iron teal moss flint wren rye jade fern clay".split(" ");

/** Forty short invented questions with four one-word options: as chat rows, and as a spreadsheet. */
export function shortExam() {
  const questions = TOPICS.split(/[|\n]/).map((text, at) => ({
    text,
    options: [0, 1, 2, 3].map((place) => WORDS[(at * 5 + place) % WORDS.length]),
    key: "ABCD"[at % 4],
  }));
  const lettered = (options) => options.map((option, place) => `${"ABCD"[place]}. ${option}`);
  return {
    rows: questions.map(({ text, options, key }) => chatRow([text, ...lettered(options)].join("\n"), key)),
    csv: `Question,A,B,C,D,Answer\n${questions.map(({ text, options, key }) => `${text},${options},${key}\n`).join("")}`,
  };
}
