import { expect, test } from "vitest";
import { ROLES, STRANGER } from "@/lib/model/access";
import type { Status } from "@/lib/model/statuses";
import { answerTo, refused } from "@/lib/testing/refusals";
import { cardIn } from "@/lib/testing/staging";
import { createWorld } from "@/lib/testing/world";
import { type Client, clientFor, OPERATIONS, type OperationName } from ".";

const ROUTERS = "orchestrator admin owner";
const REVIEWERS = "reviewer admin owner";

const ON_OTHERS_CARDS: [OperationName, Status, object, string][] = [
  ["cards.show", "ready", {}, "viewer member orchestrator reviewer admin owner run"],
  ["cards.comment", "ready", { body: "Hi" }, "member orchestrator reviewer admin owner run"],
  ["cards.edit", "ready", { title: "New" }, ROUTERS],
  ["cards.setModel", "ready", { model: "m" }, ROUTERS],
  ["cards.assign", "ready", { assignee: "x" }, ROUTERS],
  ["cards.claim", "ready", {}, ROUTERS],
  ["cards.complete", "ready", {}, ROUTERS],
  ["cards.block", "ready", {}, ROUTERS],
  ["cards.schedule", "ready", {}, ROUTERS],
  ["cards.archive", "ready", {}, ROUTERS],
  ["cards.unblock", "blocked", {}, ROUTERS],
  ["cards.promote", "triage", {}, ROUTERS],
  ["cards.reclaim", "running", {}, ROUTERS],
  ["cards.approve", "review", {}, "reviewer admin"],
  ["cards.complete", "review", {}, "reviewer admin"],
  ["cards.requestChanges", "review", { reason: "No" }, REVIEWERS],
  ["cards.reject", "review", {}, REVIEWERS],
  ["cards.reopenReview", "review", {}, "orchestrator reviewer admin owner"],
];

const ELSEWHERE: [OperationName, object, string][] = [
  ["cards.create", { board: "default", title: "New" }, "member orchestrator admin owner run"],
  ["fleet.resume", { all: true }, ROUTERS],
  ["boards.update", { board: "default", name: "New" }, "admin owner"],
  ["lanes.update", { name: "desk", slots: 2 }, "admin owner"],
  ["users.list", {}, "admin owner"],
  ["users.link", { name: "admin" }, "admin owner"],
  ["tokens.create", { person: "admin" }, "admin owner"],
  ["fleet.gc", {}, "admin owner"],
  ["runner.spentWorkspaces", {}, ""],
];

test("each role may do what the table says, and nothing more", async () => {
  const world = createWorld();
  await world.owner.call("lanes.add", { name: "desk", kind: "manual" });
  const callers: Record<string, Client> = {};
  for (const role of ROLES) callers[role] = await world.person(role, role);
  Object.assign(callers, { owner: world.owner, run: await world.claim((await world.card()).id) });
  const allowed = async (name: OperationName, input: () => Promise<object>) => {
    const names: string[] = [];
    let next = await input();
    for (const [caller, client] of Object.entries(callers)) {
      const answer = await answerTo(client.call(name, next as never));
      if (answer === "forbidden") continue;
      names.push(answer === "ok" ? caller : `${caller}:${answer}`);
      next = await input();
    }
    return names.join(" ");
  };

  for (const [name, status, input, who] of ON_OTHERS_CARDS) {
    expect(await allowed(name, async () => ({ id: await cardIn(world, status), ...input })), name).toBe(who);
  }
  for (const [name, input, who] of ELSEWHERE) expect(await allowed(name, async () => input), name).toBe(who);
});

test("a member tends the cards that they asked for, and works those assigned to them", async () => {
  const world = createWorld();
  const member = await world.person("mem", "member");
  const { id } = await world.card({}, member);
  const assigned = await world.card({ assignee: "mem" });

  expect((await member.call("cards.edit", { id, title: "Better" })).title).toBe("Better");
  await refused(member.call("cards.complete", { id }), "forbidden");
  expect((await member.call("cards.archive", { id })).cancelled).toBe(true);
  await member.call("cards.claim", { id: assigned.id });
  expect((await member.call("cards.complete", { id: assigned.id })).status).toBe("done");
});

test("without a credential, only signing in answers", async () => {
  const stranger = clientFor(createWorld().app, STRANGER);
  const open: string[] = [];

  for (const name of Object.keys(OPERATIONS) as OperationName[]) {
    if ((await answerTo(stranger.call(name, {} as never))) !== "unauthenticated") open.push(name);
  }

  expect(open).toEqual(["sessions.signIn", "sessions.redeemLink"]);
});
