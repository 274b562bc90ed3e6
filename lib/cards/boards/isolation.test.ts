import { expect, test } from "vitest";
import { refused } from "@/lib/testing/refusals";
import { scriptedRunner } from "@/lib/testing/scripted-runner";
import { attach } from "@/lib/testing/staging";
import { createWorld } from "@/lib/testing/world";

test.each(["person", "token", "run"])("a %s bound to one board sees nothing of another", async (kind) => {
  const world = createWorld();
  const { owner } = world;
  const board = "hush";
  await owner.call("boards.create", { slug: board });
  await owner.call("lanes.add", { name: "builder", command: "true" });
  const { id } = await world.card({ board, assignee: "builder" });
  const { run_id } = (await (await scriptedRunner(world)).next()).ref;
  const attachment_id = (await attach(owner, id, "a.txt", "x")).id;
  await owner.call("cards.requestReview", { id: (await world.card({ board })).id });
  const home = await world.card();
  const person = await owner.call("users.add", {
    name: "ada",
    roles: ["admin"],
    boards: kind === "person" ? ["default"] : null,
  });
  const tokens = {
    person: person.token,
    token: (await owner.call("tokens.create", { person: "ada", board: "default" })).token,
    run: (await world.claim((await world.card()).id)).token,
  };
  const bound = world.as(tokens[kind as keyof typeof tokens]);

  for (const [name, input] of [
    ...["show", "stats", "assignees", "snapshot"].map((verb) => [`boards.${verb}`, { board }]),
    ...["show", "why", "context", "runs", "block", "complete"].map((verb) => [`cards.${verb}`, { id }]),
    ["cards.list", { board }],
    ["cards.list", { board: "default", after: id }],
    ["cards.create", { board, title: "In" }],
    ["cards.create", { board: "default", title: "Under", parents: [id] }],
    ["cards.link", { id: home.id, parent: id, kind: "related" }],
    ["cards.comment", { id, body: "Hi" }],
    ["attachments.list", { id }],
    ["attachments.download", { attachment_id }],
    ["attachments.remove", { attachment_id }],
    ["runs.log", { run_id }],
    ["runs.steps", { run_id }],
    ["review.queue", { board }],
  ]) {
    const refusal = await refused(bound.call(name as never, input as never), "not_found");
    if (!JSON.stringify(input).includes(board)) expect(refusal.message).not.toContain(board);
  }

  for (const [name, input] of [
    ["boards.list", { archived: true }],
    ["fleet.status", {}],
    ["review.queue", {}],
    ...[{}, { board }].flatMap((scope) => [
      ["events.list", { cursor: 0, ...scope }],
      ["events.changes", { cursor: 0, ...scope }],
      ["runs.list", scope],
      ["runs.activity", scope],
      ["attention.list", { all: true, ...scope }],
    ]),
  ]) {
    expect(JSON.stringify(await owner.call(name as never, input as never)), String(name)).toContain(board);
    expect(JSON.stringify(await bound.call(name as never, input as never)), String(name)).not.toContain(board);
  }

  await refused(bound.call("users.add", { name: "wide", roles: ["admin"] }), "forbidden");
  await refused(bound.call("lanes.add", { name: "wide", command: "true" }), "forbidden");
  await refused(bound.call("fleet.pause", { all: true }), "forbidden");
  if (kind !== "person") await refused(bound.call("tokens.create", {}), "forbidden");
});

test("links never cross boards, even for the owner, and a board's variables are never shown again", async () => {
  const world = createWorld();
  await world.owner.call("boards.create", { slug: "other", env: { A: "first-value" } });
  const far = await world.card({ board: "other" });

  const updated = await world.owner.call("boards.update", { board: "other", env: { A: null, B: "second-value" } });

  expect(updated.env_names).toEqual(["B"]);
  expect(JSON.stringify([updated, await world.owner.call("events.list", { cursor: 0 })])).not.toContain("-value");
  await refused(world.card({ parents: [far.id] }), "not_found");
  await refused(world.owner.call("cards.show", { board: "default", id: far.id }), "not_found", 'it is on "other"');
  await refused(world.owner.call("boards.create", { slug: "Other" }), "conflict", "already exists");
  await refused(world.owner.call("boards.create", { slug: "../up" }), "invalid");
});
