import { seededRandom } from "@/lib/core/stats/random";

export const SUBJECTS = {
  medicine: "wound bandage surgeon fever blood tourniquet splint infection".split(" "),
  aviation: "rotor helicopter runway pilot altitude cockpit landing airspeed".split(" "),
  cooking: "flour oven recipe butter soup kitchen baking onion".split(" "),
};

const keyOf = (n) => (Math.floor(n / 10) % 4 === 3 ? 1 : 0);

/** The right letter for a question of `topicalExam`. */
export const solveTopical = (prompt) => "AB"[keyOf(Number(/What is (\d+)/.exec(prompt)?.[1]))];

/** Questions of three subjects in the ratio 6:3:1, with 3 in 4 keys on the first option. */
export function topicalExam(count, marker = "") {
  const random = seededRandom(count);
  return Array.from({ length: count }, (_, n) => {
    const field = n % 10 < 6 ? "medicine" : n % 10 < 9 ? "aviation" : "cooking";
    const words = Array.from({ length: 12 }, () => SUBJECTS[field][Math.floor(random() * 8)]);
    const answer = keyOf(n);
    const choices = [0, 1].map((option) => String(n + 10 + option - answer));
    return { question: `${marker}${words.join(" ")}. What is ${n} plus 10?`, choices, answer, field };
  });
}
