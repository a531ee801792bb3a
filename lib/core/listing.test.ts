import { expect, test } from "vitest";
import { pageOf, readAddress } from "./listing";

const ROWS = Array.from({ length: 60 }, (_, n) => ({
  name: `Model ${n}`,
  size: n % 2 ? n : null,
  archived: n === 1,
}));
const RULES = {
  text: ({ name }) => [name],
  sorts: { name: ({ name }) => name, "-size": ({ size }) => size },
};
const numbers = (address, rules = {}) =>
  pageOf(ROWS, address, { ...RULES, ...rules }).rows.map(({ name }) => Number(name.slice(6)));

test("sorts the whole list before it cuts a page, with numbers in names by their value", () => {
  expect(numbers({}).slice(8, 12)).toEqual([8, 9, 10, 11]);
  expect(numbers({ sort: "-name", page: "3" })).toEqual([9, 8, 7, 6, 5, 4, 3, 2, 1, 0]);
});

test("puts rows without a value last in either direction", () => {
  expect(numbers({ sort: "-size", page: "2" }).slice(3, 7)).toEqual([3, 1, 0, 2]);
  expect(numbers({ sort: "size", page: "2" }).slice(3, 7)).toEqual([57, 59, 0, 2]);
});

test("finds every word, in any order and letter case", () => {
  expect(numbers({ search: " 7  MODEL" })).toEqual([7, 17, 27, 37, 47, 57]);
  expect(pageOf(ROWS, { search: "%" }, RULES).list).toMatchObject({ total: 0, page: 1 });
});

test("gives the last page for one past the end, with a second table's rows at its end", () => {
  expect(numbers({ page: "9" }, { last: ({ archived }) => archived }).slice(-2)).toEqual([59, 1]);
});

test.each([{ page: "-3", sort: "constructor" }, { page: "x" }, { search: ["a", "b"], sort: ["name"] }])(
  "a mangled address gives the defaults: %j",
  (address) =>
    expect(readAddress(address, ["-made", "name"])).toEqual({ search: "", sort: "-made", page: 1 }),
);
