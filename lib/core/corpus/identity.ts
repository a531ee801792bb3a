import { CELL, type Line } from "./line";
import { anyOf, TYPES, wholly } from "./preset";

export interface Edition {
  type: string;
  number: string;
  /** An ISO date, or only its year and month. */
  date: string | null;
}

export interface Identity {
  type: string | null;
  number: string | null;
  date: string | null;
  title: string;
  supersedes: Edition[];
}

const MONTHS = "january february march april may june july august september october november december".split(
  " ",
);
const MONTH = `(?:${MONTHS.map((name) => `${name.slice(0, 3)}(?:${name.slice(3)}|\\.)?`).join("|")}|sept\\.?)`;
export const DATE = `\\b(?:(?:\\d{1,2} )?${MONTH} (?:\\d{1,2}, )?(?:19|20)\\d\\d|(?:19|20)\\d\\d-[01]\\d-[0-3]\\d)\\b`;

const TYPE_NAMES = new Map(
  Object.entries(TYPES).flatMap(([type, [, ...names]]) =>
    [type, ...names].map((name) => [name.toLowerCase(), type] as const),
  ),
);
const NUMBER = "\\d[\\da-z.]{0,11}(?:(?:[-–]|/(?=\\d))[\\da-z&.]{1,12}){1,5}(?<!\\.)|\\d{1,3}\\b";
export const DESIGNATION = `(?<![a-z])(${[...TYPE_NAMES.keys()].join("|")}) ?(?:No\\.? )?(${NUMBER})`;

const DATES = new RegExp(DATE, "i");
const DESIGNATIONS = new RegExp(DESIGNATION, "gi");
const OPENING = new RegExp(`^\\W{0,2}${DESIGNATION}`, "i");
const SUPERSEDES = new RegExp(`${anyOf("supersedes")} (.{0,300}?)(?:\\.(?: |$)|$)`, "gi");
const FURNITURE = wholly("coverFurniture", "unrestricted", "banner", "contents");
const REFERENCES = new RegExp(`^\\W*(?:\\d\\. )?${anyOf("references")}\\W*$`, "i");
const COVER_LINES = 40;

function isoDate(text: string): string | null {
  const date = DATES.exec(text)?.[0].toLowerCase();
  if (!date || date.includes("-")) return date ?? null;
  const month = MONTHS.findIndex((name) => date.includes(name.slice(0, 3))) + 1;
  const day = /\b\d{1,2}\b/.exec(date)?.[0];
  const parts = [date.slice(-4), String(month), ...(day ? [day] : [])];
  return parts.map((part) => part.padStart(2, "0")).join("-");
}

function editionOf([, name = "", number = ""]: RegExpMatchArray, dated = ""): Edition {
  const type = TYPE_NAMES.get(name.toLowerCase()) ?? name;
  return { type, number: number.replaceAll("–", "-").toUpperCase(), date: isoDate(dated) };
}

/** Each publication in "This manual supersedes A, dated …, and B, dated …". */
function supersededEditions(front: string): Edition[] {
  const editions = [...front.matchAll(SUPERSEDES)].flatMap(([, list = ""]) =>
    [...list.matchAll(DESIGNATIONS)].map((match, at, all) =>
      editionOf(match, list.slice(match.index, all[at + 1]?.index)),
    ),
  );
  return [...new Map(editions.map((edition) => [JSON.stringify(edition), edition])).values()];
}

/** The cover's largest lines that are not its number, date or letterhead; without sizes, the first. */
function coverTitle(cover: Line[]): string | undefined {
  const others = cover
    .map((line) => ({ ...line, text: line.text.replace(OPENING, "").replace(/^[ ,:—–-]+/, "") }))
    .filter(({ text }) => /^[\p{L}\d"“]/u.test(text) && /\p{L}{3}/u.test(text) && !FURNITURE.test(text))
    .filter(({ text }) => !TYPE_NAMES.has(text.toLowerCase()))
    .filter(
      ({ text }) =>
        text
          .replace(DATES, "")
          .replace(/effective/i, "")
          .trim().length > 2,
    );
  const largest = Math.max(...others.map((line) => line.size));
  const start = others.findIndex((line) => line.size > largest - 0.5);
  const first = others[start];
  if (!first || first.text.length > 150 || first.text.includes("....")) return undefined;
  if (others.every((line) => line.size > largest - 0.5) && (first.whole || first.edge === undefined))
    return /[.,;]$/.test(first.text) ? undefined : first.text;
  const end = others.findIndex((line, at) => at > start && line.size <= largest - 0.5);
  const title = others.slice(start, end < 0 ? undefined : end).map((line) => line.text);
  return title.join(" ").length <= 200 ? title.join(" ") : first.text;
}

/** The first line that begins with a type and number, unless the text has begun and it is only a citation. */
function ownDesignation(labels: Line[]): RegExpExecArray | undefined {
  let sentences = 0;
  const fromTop = labels.toSorted((a, b) => a.y - b.y);
  for (const [at, { text }] of fromTop.entries()) {
    if (REFERENCES.test(text) || sentences > 2) return undefined;
    const next = fromTop[at + 1]?.text ?? "";
    const found = OPENING.exec(/^No\.? \d/i.test(next) ? `${text} ${next}` : text);
    if (/\p{Ll}[.,;]$/u.test(text)) sentences++;
    else if (found && !/^[•-]/.test(text) && !/^ \p{Ll}/u.test(text.slice(found[0].length))) return found;
  }
}

/** A publication names itself at the start of a short line on its cover, or else in its file's name. */
export function identify(lines: Line[], file: string, statedTitle?: string): Identity {
  const firstPage = lines[0]?.page;
  const cover = lines
    .slice(0, COVER_LINES)
    .filter((line) => line.page === firstPage)
    .flatMap((line) => line.text.split(CELL).map((text) => ({ ...line, text })));
  const labels = cover.filter(
    (line, at) => line.text.length < 120 && !/^\p{Ll}/u.test(cover[at + 1]?.text ?? ""),
  );
  const name = (file.split("/").at(-1) ?? file).replace(/(?:\.(?:pdf|docx|html?|md|markdown|txt|gz))+$/i, "");
  const named = /(?<![a-z])([a-z]+)[ _]?(\d+[-_][\d.]*\d)/i.exec(name.replace(/^ARN\d+/, ""));
  const own = ownDesignation(labels) ?? OPENING.exec(`${named?.[1]} ${named?.[2]?.replace("_", "-")}`);
  const dated = labels.find(
    ({ text }) => DATES.test(text) && !/supersed|effective|dated|rescind|\p{Ll}{2}.*\.$/iu.test(text),
  );
  const front = lines.filter((line, at) => at < 400 && line.page <= 8).map((line) => line.text);
  return {
    type: null,
    number: null,
    ...(own && editionOf(own)),
    date: isoDate(dated?.text ?? ""),
    title: (statedTitle || coverTitle(cover) || name).slice(0, 200),
    supersedes: supersededEditions(front.join(" ").slice(0, 40_000)),
  };
}
