import { seededRandom } from "@/lib/core/stats/random";

const list = (text: string) => text.split(", ");

export const MANUAL_TERMS = list(
  "fuel depot, signal tower, motor pool, rifle range, water point, bridge crossing, supply truck, field kitchen, radio mast, guard hut, landing strip, ammunition bunker",
);
const PEOPLE = list(
  "clerks, drivers, medics, cooks, sentries, mechanics, engineers, scouts, pilots, surveyors",
);
const DEEDS = list("inspect, repair, measure, photograph, clean, paint, visit, sketch, approach, describe");
const MANNERS = list("carefully, quietly, promptly, daily, jointly, thoroughly, briefly, openly");
const CAUSES = list(
  "heavy rain, thick fog, hard frost, strong wind, drifting sand, falling snow, rising heat",
);
const EFFECTS = list("delays, hampers, threatens, slows, halts, disturbs, spoils");
const VICTIMS = list("convoys, patrols, deliveries, drills, flights, marches, parades, lessons");

/** An invented manual with headings and numbered paragraphs, which are parted by empty lines. */
export function manual(paragraphs: number, seed = 1) {
  const random = seededRandom(seed);
  const any = (items: string[]) => items[Math.floor(random() * items.length)];
  const sentence = (term?: string) =>
    `${any(["Most", "Trained", "Senior", "Local"])} ${any(PEOPLE)} will ${any(DEEDS)} the ${term} when ` +
    `${any(CAUSES)} ${any(MANNERS)} ${any(EFFECTS)} ${any(VICTIMS)}${any(["", " at night", " during winter and spring"])}.`;
  return Array.from({ length: paragraphs }, (_, place) => {
    const topic = any(MANUAL_TERMS);
    const sentences = [topic, topic, any(MANUAL_TERMS), any(MANUAL_TERMS)].map(sentence);
    return `${place % 5 === 0 ? `SITE DUTIES ${place}\n` : ""}1-${place + 1}. ${sentences.join(" ")}`;
  }).join("\n\n");
}
