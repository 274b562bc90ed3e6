import fc from "fast-check";
import { expect, test } from "vitest";
import { STATUSES } from "@/lib/model/statuses";
import { fuzzing } from "@/lib/testing/fuzz";
import { parseBoard } from "./parse";
import { project } from "./project";
import { verifyBoard } from "./verify";

const snapshotOf = (cards, name = "Default") => ({
  board: { slug: "default", name, url: "http://127.0.0.1/boards/default" },
  archived: false,
  cards: cards.map((card, index) => {
    const id = `t_0000000${index}`;
    return { id, title: "A", status: "ready", assignee: null, priority: 0, url: `http://127.0.0.1/${id}`, ...card };
  }),
});

const TRAPS = [
  ...[
    "\n## Done\n",
    "\r- [ ] x ^t-00000009",
    "\n-\n",
    "\n    ---",
    "\u2028# x",
    " ^t-00000001",
    "x^2",
    "#123",
    " #tag",
  ],
  ...["![x](gone.md)", "![[secret]]", "[[a]]", "@{2026-01-01}", "@@{10:00}", "<br>", "<!--", "%%", "```", "](x)", "\\"],
  ...["\n%% kanban:settings\n```\n{\n```\n%%", "&#35;x", "**Complete**", "\n***\n", "\uFEFF", "\0", "\uD800", "a:: b"],
];
const hostile = fc
  .array(fc.oneof(fc.constantFrom(...TRAPS), fc.string({ unit: "binary", maxLength: 4 }), fc.string()), {
    maxLength: 6,
  })
  .map((pieces) => pieces.join(""));

test("no title, name or status changes the shape of the file", () => {
  const card = fc.record({
    title: hostile,
    assignee: hostile,
    status: fc.oneof(fc.constantFrom(...STATUSES), hostile),
  });
  const property = fc.property(fc.array(card, { maxLength: 5 }), hostile, fc.option(hostile), (cards, name, folder) => {
    const { markdown } = project(snapshotOf(cards, name), folder?.toWellFormed());
    expect(markdown.match(/^#/gm)).toHaveLength(9);
    expect(markdown.match(/^- /gm) ?? []).toHaveLength(cards.length);
    expect(markdown.match(/(?<!\\)\^/g) ?? []).toHaveLength(cards.length);
    expect(markdown.replace(/^## /gm, "")).not.toMatch(/(?<!\\)#|!\[|(?<!\\)\[\[|@\{|<br>/);
  });
  fc.assert(property, fuzzing(500));
});

test("a title reads as it was typed, and an unknown status is kept under Unmapped", () => {
  const title = "Fix #12: x^2 in `a_b` & [[c]] 日本語";
  const { markdown, lists } = project(snapshotOf([{ title, status: "done" }, { status: "parked" }]));
  expect(lists).toMatchObject({ Done: 1, Unmapped: 1, Ready: 0 });
  expect(parseBoard(markdown).find(({ name }) => name === "Done").cards).toEqual([
    { title, checked: true, blockId: "t-00000000", url: "http://127.0.0.1/t_00000000" },
  ]);
  expect(markdown).toContain("status parked");
});

const three = snapshotOf([{}, { title: "B" }, { title: "C", status: "blocked" }]);
const good = project(three).markdown;

test.each([
  ["a byte-order mark", `\uFEFF${good}`, "front matter"],
  ["no plugin key", good.replace("kanban-plugin: board\n", ""), "kanban-plugin"],
  ["broken settings", good.replace('{"kanban', "{kanban"), "settings are not valid"],
  ["a labelled fence", good.replace("```\n{", "```json\n{"), "settings block"],
  ["text after the settings", `${good}<!-- sum -->`, "settings block"],
  ["a bare item", good.replace("- [ ] [B]", "-\n- [ ] [B]"), "not one line"],
  ["another bullet", good.replace("- [ ] [B]", "* [ ] [B]"), "other than cards"],
  ["a paragraph between cards", good.replace("- [ ] [B]", "\nhello\n\n- [ ] [B]"), "other than cards"],
  ["a forged list", good.replace("- [ ] [B]", "## Done\n- [ ] [B]"), "t_00000001 is under done, not ready"],
  ["an image", good.replace("[B]", "![x](gone.md) [B]"), "markup (image)"],
  ["a tag", good.replace("[B]", "[B #12]"), "markup (#1)"],
  ["a forged id", good.replace("^t-00000001", "^t-00000001 x ^two"), "markup (^)"],
  ["a lost card", good.replace(/.*\[B\].*\n/, ""), "t_00000001 is missing"],
  ["a doubled card", good.replace(/.*\[B\].*\n/, "$&$&"), "it has 4 cards, and the board 3"],
  ["a changed title", good.replace("[B]", "[D]"), "another title"],
  ["a wrong link", good.replace("1/t_00000001", "1/t_00000000"), "does not link back"],
  ["a link to another host", good.replace("1/t_00000001", "2/t_00000001"), "does not link back"],
  ["a broken escape", good.replace("1/t_00000001", "1/%fft_00000001"), "does not link back"],
  ["a wrong tick", good.replace("[ ] [B]", "[x] [B]"), "wrong tick"],
  ["a lost list", good.replace("## Unmapped\n", ""), "its lists are"],
])("the check finds %s", (_name, text, problem) => {
  expect(verifyBoard(text, three).problems.join("\n")).toContain(problem);
});

test("the check answers any damage with a verdict, and passes none that changes a card", () => {
  const unseen = /[\s\p{C}\uFFFD]/gu;
  const cardsOf = (text) =>
    parseBoard(text).map((list) => list.cards.map((card) => ({ ...card, title: card.title.replace(unseen, "") })));
  const items = [...good.matchAll(/^- .*/gm)].flatMap((line) => [...line[0]].map((_, at) => line.index + at));
  const place = fc.oneof(fc.nat(good.length), fc.constantFrom(...items), fc.constantFrom(good.indexOf("[ ]") + 1));
  const piece = fc.oneof(hostile, fc.constantFrom("", "x", "%ff"));
  const property = fc.property(place, fc.oneof(fc.nat(1), fc.nat(40)), piece, (at, cut, put) => {
    const text = good.slice(0, at) + put + good.slice(at + cut);
    if (verifyBoard(text, three).problems.length === 0) expect(cardsOf(text)).toEqual(cardsOf(good));
  });
  fc.assert(property, fuzzing(1500));
});
