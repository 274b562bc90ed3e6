import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { CommandUnknownOpts } from "@commander-js/extra-typings";
import { expect, test } from "vitest";
import { authenticate } from "@/lib/api/operations";
import { type Actor, OWNER } from "@/lib/model/access";
import { createWorld, tempFolder } from "@/lib/testing/world";
import { MAX_OUTPUT_CHARACTERS, runEmbedded, WAIT_SECONDS } from "./embedded";
import { EMBEDDED_VERBS, pathOf } from "./embedded-verbs";
import { splitLine } from "./embedded-words";
import { processIo } from "./io";
import { createProgram } from "./program";
import { Session } from "./session";
import { VERBS } from "./verbs";

const REAL_CLI = "Use the `muster` CLI";

function setUp() {
  const world = createWorld();
  let sent = 0;
  const say = (line: string, { actor = OWNER as Actor, board = "default", key = `message:${++sent}` } = {}) =>
    runEmbedded(world.app, { line, actor, board, key }).then(String);
  return {
    ...world,
    say,
    titles: async (board = "default") => (await world.owner.call("cards.list", { board })).map(({ title }) => title),
  };
}

function everyVerb(): CommandUnknownOpts[] {
  const session = new Session(processIo());
  const program = createProgram(session);
  for (const register of Object.values(VERBS).flat()) register(program, session);
  const below = (parent: CommandUnknownOpts): CommandUnknownOpts[] =>
    parent.commands.flatMap((command) => (command.commands.length > 0 ? below(command) : [command]));
  return below(program);
}

test.each([
  [`create "a  b" --body 'c "d"' e\\ f ""`, ["create", "a  b", "--body", 'c "d"', "e f", ""]],
  ["x $HOME ~ * `id` $(id) a;b #1 > y", ["x", "$HOME", "~", "*", "`id`", "$(id)", "a;b", "#1", ">", "y"]],
  ["create “Don’t panic — it's fine” —priority 2", ["create", "Don’t panic — it's fine", "--priority", "2"]],
  ["x name=‘it’s two’ don’t — a—b", ["x", "name=it’s two", "don’t", "—", "a—b"]],
  ['x "say “hi” —now"', ["x", "say “hi” —now"]],
])("splits %s", (line, words) => expect(splitLine(line)).toEqual(words));

test("a command acts as its sender, on the conversation's board unless it names another", async () => {
  const { say, owner, person, app, titles } = setUp();
  await owner.call("boards.create", { slug: "ops" });
  const actor = await authenticate(app, (await person("mem", "member")).token);
  const [id] = /t_\w+/.exec(await say("kanban create “Fix it”", { actor, board: "ops" })) ?? [];
  await say("kanban create Other --board default", { actor, board: "ops" });
  expect([await titles("ops"), await titles()]).toEqual([["Fix it"], ["Other"]]);
  expect(await say(`kanban show ${id} --json`, { board: "ops" })).toContain('"created_by": "mem"');
  expect(await say("kanban pause --board ops", { actor })).toContain("mem may not");
  expect(await say('kanban create "open')).toContain("A quote is not closed");
  expect(await say("kanban create “open")).toContain("A quote is not closed");
  expect(await say("kanban")).toMatch(/^Usage: \/kanban/);
  expect(await say("kanban")).not.toMatch(/^ +(daemon|tokens) /m);
});

test("a command that is run again does nothing twice", async () => {
  const { say, titles, show } = setUp();
  const created = await say("kanban create Once", { key: "a" });
  expect(await say("kanban create Once", { key: "a" })).toBe(created);
  expect(await titles()).toEqual(["Once"]);
  const [id = ""] = /t_\w+/.exec(created) ?? [];
  for (const _ of [1, 2]) await say(`kanban comment ${id} hello`, { key: "b" });
  expect((await show(id)).comments).toHaveLength(1);
});

test("every verb off the list is refused, and the list names only real ones", async () => {
  const { say, app } = setUp();
  const paths = everyVerb().map(pathOf);
  expect([...EMBEDDED_VERBS].filter((path) => !paths.includes(path))).toEqual([]);
  const refused = paths.filter((path) => !EMBEDDED_VERBS.has(path));
  expect(refused).toEqual(expect.arrayContaining(["up", "mcp", "watch", "claim", "cron webhook", "boards switch"]));
  for (const path of [...refused, "tokens", "users"]) expect(await say(`kanban ${path}`), path).toContain(REAL_CLI);
  expect(existsSync(app.home.path("current-board"))).toBe(false);
});

test("no option reaches a file, standard input or the home folder", async () => {
  const { say, card, owner } = setUp();
  const folder = tempFolder();
  const file = join(folder, "private.json");
  writeFileSync(file, '{"private": "words"}');
  const { id } = await card();
  await owner.call("lanes.add", { name: "writer", command: "true" });
  expect(await say('kanban cron create "every 1h" Hello --name job --lane writer --yes')).toContain("is scheduled");
  const operands: Record<string, string> = {
    create: "Title",
    "comment-edit": `${id} 1`,
    "cron create": '"every 1h"',
    "cron edit": "job",
    "requests add": "Title",
    "forms submit": "form Title",
  };
  const lines = everyVerb()
    .filter((command) => EMBEDDED_VERBS.has(pathOf(command)))
    .flatMap((command) =>
      command.options
        // A job's folder and script are names that the server checks, and the CLI opens neither.
        .filter(({ flags }) => /<(file|path)>/.test(flags) && !/--(workdir|script)/.test(flags))
        .map(({ long }) => `${pathOf(command)} ${operands[pathOf(command)] ?? id} ${long}`),
    );
  expect(lines.length).toBeGreaterThan(10);
  for (const line of [
    ...lines.flatMap((start) => [file, join(folder, "absent"), "-"].map((path) => `${start} ${path}`)),
    `comment ${id} -`,
    `complete ${id} --metadata @${file}`,
    `complete ${id} --metadata '{"artifacts": ["${file}"]}'`,
    "create Title --workspace dir:~/x",
  ]) {
    expect.soft(await say(`kanban ${line}`), line).toContain(REAL_CLI);
  }
  expect(readdirSync(folder)).toEqual(["private.json"]);
  expect(await owner.call("attachments.list", { id })).toEqual([]);
});

test("a blueprint shows its plan, and is saved only with --yes", async () => {
  const { say, owner } = setUp();
  const jobs = async () => JSON.stringify(await owner.call("jobs.list", {}));
  const before = await jobs();
  expect(await say("blueprint standup")).toMatch(/When:.*send it again with --yes/s);
  expect(await jobs()).toBe(before);
  expect(await say("blueprint standup —yes")).toContain("is scheduled");
});

test("output is bounded, and so is a wait", async () => {
  const { say, card, clock } = setUp();
  const { id } = await card({ body: "long ".repeat(20_000) });
  const shown = await say(`kanban show ${id}`);
  expect(shown.length).toBeLessThan(MAX_OUTPUT_CHARACTERS + 100);
  expect(shown).toContain("Cut short");
  const following = say(`kanban log ${id} --follow`);
  clock.advance(WAIT_SECONDS);
  expect(await following).toContain("has no log");
});
