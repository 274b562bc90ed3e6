import { expect, test } from "vitest";
import { createCli } from "@/lib/testing/cli";
import { brokenInvariants } from "@/lib/testing/invariants";
import { refused } from "@/lib/testing/refusals";
import { createWorld } from "@/lib/testing/world";
import { parentsFirst } from "./order";

const board = "default";

test("a dry run writes nothing, and foretells what the real one does", async () => {
  const { owner, card, show, app } = createWorld();
  await owner.call("lanes.add", { name: "coder", command: "true" });
  const earlier = await card();
  const cards = [
    { key: "ship", title: "Ship", assignee: "ghost", parents: ["build", earlier.id], related: ["notes"] },
    { key: "build", title: "Build", assignee: "coder" },
    { key: "notes", title: "Notes", reference: true, related: ["ship"] },
    { title: "Later", triage: true },
  ];
  const history = await owner.call("events.list", { cursor: 0 });

  const preview = await owner.call("cards.createGraph", { board, cards, dry_run: true });
  expect(await owner.call("events.list", { cursor: 0 })).toEqual(history);
  expect(await owner.call("cards.list", { board })).toHaveLength(1);
  expect(preview).toMatchObject({ starts: ["build"], unknown_assignees: ["ghost"] });
  expect(preview.cards.map((one) => one.outlook)).toEqual(["waits", "starts", "reference", "held"]);

  const made = await owner.call("cards.createGraph", { board, cards });
  expect(made.cards.map((one) => ({ ...one, id: null }))).toEqual(preview.cards);
  const ship = await show(made.cards[0]?.id as string);
  expect(ship.parents.sort()).toEqual([made.cards[1]?.id, earlier.id].sort());
  expect(ship.links).toHaveLength(3);
  expect(brokenInvariants(app.home)).toEqual([]);

  await owner.call("fleet.pause", { board });
  expect((await owner.call("cards.createGraph", { board, cards, dry_run: true })).starts).toEqual([]);
});

test.each([
  [
    [
      { key: "b", parents: ["c"] },
      { key: "c", parents: ["d"] },
      { key: "d", reviews: "b" },
    ],
    "conflict",
    "b → d → c → b",
  ],
  [[{ key: "b", parents: ["b"] }], "conflict", "b → b"],
  [[{ key: "a" }], "invalid", 'Two cards have the key "a"'],
  [[{ key: "b", parents: ["typo"] }], "not_found", 'Card "b": There is no card typo'],
  [[{ provider: "p" }], "invalid", 'Card "#2": A provider needs a model'],
  [Array.from({ length: 10_000 }, () => ({})), "too_large", "10,000 cards"],
] as const)("a bad graph is refused whole (%#)", async (rest, code, says) => {
  const { owner } = createWorld();
  const cards = [{ key: "a" }, ...rest].map((one) => ({ title: "A card", ...one })) as never;
  await refused(owner.call("cards.createGraph", { board, cards }), code, says);
  expect(await owner.call("cards.list", { board })).toEqual([]);
});

test("the longest chain is ordered without running out of stack", () => {
  const chain = Array.from({ length: 10_000 }, (_, index) => ({ key: String(index) }));
  expect(parentsFirst(chain, ({ key }) => [String(Number(key) + 1)])).toEqual([...chain].reverse());
});

test("the CLI reads JSON and YAML, and names the card at fault", async () => {
  const { json, muster } = await createCli();
  const yaml = "cards:\r\n- key: a\r\n  title: Café\r\n- title: Next\r\n  parents: [a]\r\n";
  for (const stdin of [
    Buffer.from(`\uFEFF${yaml}`, "utf16le"),
    '[\n\t{"key":"a","title":"Café"},\n\t{"title":"Next","parents":["a"]}\n]',
  ]) {
    expect((await json(["graph", "-"], { stdin })).cards).toMatchObject([{ title: "Café" }, { outlook: "waits" }]);
  }
  for (const [stdin, says] of [
    ["- key: a\n  body: b", 'Card "a": title is required'],
    ['[{"title": "a", "title": "b"}]', "neither JSON nor YAML"],
    ["&loop [*loop]", "neither JSON nor YAML"],
    ["Plan:\n```yaml\n- title: a\n", "never closes the code block at line 2"],
    ["```\n- title: a\n```\nOr:\n```\n- title: b\n```", "code blocks at lines 1 and 5"],
    ["Plan:\n```yaml\n- title: a\n\tbody: b\n```", "Line 4"],
    ["- title: a\n  workspace: ./site", 'Card "#1" has the workspace "./site". It must be scratch'],
    ["- title: a\n  gate: x\n  gates: [y]", 'both "gate" and "gates"'],
    ['// Plan\n{"cards":[{"title":"a"}]}', "has a comment"],
    ["", "must hold a list of cards"],
  ]) {
    expect(await muster(["graph", "-"], { stdin })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(says as string),
    });
  }
});

test("a graph in Markdown takes the flags of create as keys, and keeps a fence that is a card's text", async () => {
  const { json, show } = await createCli();
  const stdin = `Here is the plan.

\`\`\`yaml
workspace: dir:/srv/site
cards:
- key: a
  title: Build
  body: |
    \`\`\`sh
    make
    \`\`\`
  skill: review
  max-runtime: 2 hours
- title: Check
  parent: a
  workspace: scratch
  goal: true
  gate: test -f index.html
\`\`\`

\`\`\`sh
muster graph plan.md
\`\`\`
`;
  const [build, check] = (await json(["graph", "-"], { stdin })).cards;
  expect((await show(build.id)).task).toMatchObject({
    body: "```sh\nmake\n```\n",
    workspace_kind: "dir",
    workspace_path: "/srv/site",
    skills: ["review"],
    max_runtime_seconds: 7200,
  });
  expect(check.parents).toEqual(["a"]);
  expect((await show(check.id)).task).toMatchObject({ workspace_kind: "scratch", goal_mode: true });
});
