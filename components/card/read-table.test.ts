import { expect, test } from "vitest";
import { readTable } from "./read-table";

const ROWS = [
  ["item", "price, net"],
  ["Tea", "2,50"],
  ["Cake", "3,00"],
];

test.each([
  'item,"price, net"\nTea,"2,50"\nCake,"3,00"\n',
  "item;price, net\nTea;2,50\nCake;3,00",
  "item\tprice, net\nTea\t2,50\n\nCake\t3,00\n",
  "sep=;\nitem;price, net\nTea;2,50\nCake;3,00\n;\n",
  '"sep=^"\nitem^price, net\nTea^2,50\nCake^3,00\n',
])("the separator makes no difference to %j", (text) => {
  expect(readTable(text)).toEqual({ rows: ROWS, hasOpenQuote: false });
});

test("a title, or another separator inside a cell, does not mislead it", () => {
  expect(readTable("Prices, 2030\na;b\n1;2\n").rows.at(-1)).toEqual(["1", "2"]);
  expect(readTable("id,tags\n1,a;b;c\n2,d;e;f\n").rows.at(-1)).toEqual(["2", "d;e;f"]);
  expect(readTable("note\nok\nfine\nslow; retried\n").rows.at(-1)).toEqual(["slow; retried"]);
});
