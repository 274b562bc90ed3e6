import fc from "fast-check";
import { expect, test } from "vitest";
import { STATUSES } from "@/lib/model/statuses";
import { fuzzing } from "@/lib/testing/fuzz";
import { createHermesHome } from "@/lib/testing/hermes-import/home";
import { brokenInvariants } from "@/lib/testing/invariants";
import { createWorld } from "@/lib/testing/world";

const IDS = ["t_1", "t_2", "t_3", "t_4"];
const KINDS = ["blocked", "unblocked", "claimed", "completed", "archived", "gave_up", "review_requested", "status"];

const junk = fc.oneof(
  fc.constantFrom(null, "", "\0", "../x", "x".repeat(1200), '{"reason":"\\ud800","status":"done"}', "completed"),
  fc.constantFrom("worktree", "dir", '{"source_status":"review"}', ...STATUSES),
  fc.string({ unit: "binary", maxLength: 8 }),
  fc.json({ maxDepth: 2 }),
  fc.double(),
  fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }),
  fc.uint8Array({ maxLength: 8 }).map((bytes) => Buffer.from(bytes)),
);
const id = fc.constantFrom(...IDS);
const round = fc.record({
  statuses: fc.array(fc.constantFrom(...STATUSES), { minLength: IDS.length, maxLength: IDS.length }),
  links: fc.array(fc.tuple(id, id), { maxLength: 4 }),
  events: fc.array(fc.tuple(id, fc.constantFrom(...KINDS)), { maxLength: 6 }),
  damage: fc.array(fc.tuple(fc.nat(), fc.nat(), junk), { minLength: 5, maxLength: 25, size: "max" }),
});

test("a damaged board gives a report and whole cards, also when it changes between imports", async () => {
  const world = createWorld();
  let homes = 0;
  const property = fc.asyncProperty(round, round, async (...rounds) => {
    const home = createHermesHome();
    const board = home.board();
    const prefix = `h${homes++}`;
    for (const id of IDS) {
      board.card(id);
      board.comment(id, "Hello");
      board.run(id, { outcome: "completed" });
      board.attach(id, "a.txt");
      home.write(`kanban/attachments/${id}/a.txt`, "a");
    }
    // This one stays sound, so that the source is known again.
    board.card("t_5");
    const cells = board.db
      .prepare(`SELECT t.name AS 'table', c.name AS 'column' FROM sqlite_master t, pragma_table_info(t.name) c
        WHERE t.name LIKE 'task%' AND NOT c.pk`)
      .all() as { table: string; column: string }[];

    for (const { statuses, links, events, damage } of rounds) {
      for (const [n, id] of IDS.entries())
        board.db.prepare("UPDATE tasks SET status = ? WHERE id = ?").run(statuses[n], id);
      for (const link of links) board.link(...link);
      for (const event of events) board.event(...event);
      for (const [cell, row, value] of damage) {
        const { table, column } = cells[cell % cells.length];
        board.db.prepare(`UPDATE ${table} SET ${column} = ? WHERE rowid = ?`).run(value, 1 + (row % IDS.length));
      }
      const report = await world.owner.call("import.hermes", { path: home.root, prefix });
      const cards = await world.owner.call("cards.list", { board: `${prefix}-default`, archived: true });
      expect(cards).toHaveLength(IDS.length + 1);
      for (const card of cards) await world.show(card.id);
      expect(report.complete || report.notes.some(({ kind }) => kind === "left_out")).toBe(true);
      expect(brokenInvariants(world.app.home)).toEqual([]);
    }
  });
  await fc.assert(property, { ...fuzzing(12), endOnFailure: true });
});

test("a job with any value in any field is carried, or listed with the cause", async () => {
  const world = createWorld();
  const home = createHermesHome();
  const fields = "name prompt skills script schedule repeat deliver origin context_from model workdir".split(" ");
  const sound = { prompt: "Hello", schedule: { kind: "interval", minutes: 5 } };
  const damage = fc.sample(fc.tuple(fc.constantFrom(...fields), fc.jsonValue()), fuzzing(60));
  home.write("cron/jobs.json", JSON.stringify(damage.map(([key, value], id) => ({ id, ...sound, [key]: value }))));

  const { jobs, notes } = await world.owner.call("import.hermes", { path: home.root });

  const left = jobs.filter(({ state }) => state === "left_out");
  expect(await world.owner.call("jobs.list", {})).toHaveLength(damage.length - left.length);
  for (const { name } of left) expect(notes.some(({ message }) => message.startsWith(`Job "${name}": `))).toBe(true);
  expect(notes.filter(({ message }) => /is not a function|Cannot read/.test(message))).toEqual([]);
});
