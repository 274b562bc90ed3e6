import { join } from "node:path";
import { expect, test } from "vitest";
import { select, tamper } from "@/lib/testing/backups/install";
import { unpack } from "@/lib/testing/release/installs";
import { createWorld } from "@/lib/testing/world";

/** Changes a data folder of release 0.1.0, upgrades it, and answers a query. */
function upgraded(change: string, query: string) {
  const home = join(unpack("0.1.0").root, "everything");
  tamper(join(home, "muster.db"), change);
  return select(createWorld({ MUSTER_HOME: home }).app.home.database, query);
}

test.each([
  ["heartbeat", { status: "paused" }, 1],
  ["goal", { status: "active" }, 1],
  ["loop", { status: "done", earlier: { status: "active" } }, 0],
])("an upgrade marks a conversation by the status of its %s alone: %j", (column, state, live) => {
  const change = `UPDATE Conversation SET ${column} = '${JSON.stringify(state)}'`;
  expect(upgraded(change, "SELECT hasLiveLoop FROM Conversation")).toEqual([live]);
});

test("an upgrade copies the state of a peer's task, and leaves other runs without one", () => {
  const stored = JSON.stringify({ task: { state: "asked" }, turn: 1, message: null });
  const change = `UPDATE Run SET peerTask = '${stored}' WHERE id = 1`;
  expect(upgraded(change, "SELECT peerState FROM Run ORDER BY id LIMIT 2")).toEqual(["asked", null]);
});

test("an upgrade replaces the tokens that were pasted into cards", () => {
  const [one, other] = ["a", "-"].map((letter) => `mst_${letter.repeat(43)}`);
  const change = `UPDATE Card SET body = '${one}, mst_short, ${other} ${one}'`;
  expect(upgraded(change, "SELECT DISTINCT body FROM Card")).toEqual(["[redacted], mst_short, [redacted] [redacted]"]);
});

test("an upgrade replaces those in hand-offs, forms and a job's prompt too, and alters no command", () => {
  const token = `mst_${"A".repeat(43)}`;
  const change = `DROP TRIGGER handoff_unchanged; UPDATE Handoff SET summary = 'a ${token}';
    UPDATE Form SET description = 'b ${token}';
    UPDATE Job SET spec = json_set(spec, '$.prompt', 'c ${token}', '$.command', 'd ${token}')`;
  const query = `SELECT summary FROM Handoff UNION SELECT description FROM Form
    UNION SELECT spec ->> 'prompt' FROM Job UNION SELECT spec ->> 'command' FROM Job ORDER BY 1`;
  expect(upgraded(change, query)).toEqual(["a [redacted]", "b [redacted]", "c [redacted]", `d ${token}`]);
});
