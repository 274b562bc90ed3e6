import { expect, test } from "vitest";
import type { Client } from "@/lib/api/operations";
import { ROLES } from "@/lib/model/access";
import { refused } from "@/lib/testing/refusals";
import { cardIn } from "@/lib/testing/staging";
import { createWorld } from "@/lib/testing/world";
import { isAddressedTo } from ".";

const inboxOf = async (client: Client) => (await client.call("attention.list", {})).items;

test("a mention reaches only those who see the card, and leaves on a reply, a dismissal or a move", async () => {
  const { owner, person, card, as, clock } = createWorld();
  await owner.call("boards.create", { slug: "other" });
  const outsider = as((await owner.call("users.add", { name: "out", roles: ["admin"], boards: ["other"] })).token);
  const [min, chief] = [await person("min", "member"), await person("chief", "admin")];
  const { id } = await card({ assignee: "desk" });
  const say = (body: string, by: Client = owner) => by.call("cards.comment", { id, body });

  await say("Write to a@min, run `npm i @min`, or ask @minsu and @out");
  expect([await inboxOf(min), await inboxOf(outsider)]).toEqual([[], []]);
  await say("What do you think, @Min.");
  expect(await inboxOf(min)).toMatchObject([{ kind: "mention", detail: "owner: What do you think, @Min." }]);
  expect(await inboxOf(chief)).toEqual([]);
  await say("Fine by @min", min);
  expect(await inboxOf(min)).toEqual([]);

  await say("@min님");
  await expect(chief.call("attention.dismiss", { id })).rejects.toMatchObject({ code: "not_found" });
  expect(await min.call("attention.dismiss", { id })).toEqual({ dismissed: 1 });

  await owner.call("cards.block", { id, reason: "Ask @min" });
  expect(await inboxOf(min)).toHaveLength(1);
  clock.advance(1);
  await owner.call("cards.unblock", { id });
  expect(await inboxOf(min)).toEqual([]);
});

test("a card with several records is one entry, counted once, on every page", async () => {
  const { owner, person, card } = createWorld();
  const lead = await person("lead", "orchestrator");
  const cards = [await card({ triage: true }), await card({ triage: true }), await card({ assignee: "desk" })];
  for (const { id } of cards) await owner.call("cards.comment", { id, body: "@lead" });
  const first = await lead.call("attention.list", { limit: 2 });
  const second = await lead.call("attention.list", { limit: 2, after: first.items.at(-1)?.id });
  expect([first.total, (await lead.call("attention.list", { limit: 0 })).total]).toEqual([3, 3]);
  expect([...first.items, ...second.items]).toMatchObject([
    { task_id: cards[0]?.id, kind: "triage", also: [{ kind: "mention" }] },
    { task_id: cards[1]?.id, kind: "triage", also: [{ kind: "mention" }] },
    { task_id: cards[2]?.id, kind: "mention", also: [] },
  ]);
});

test("a question goes to whoever may clear it, and isAddressedTo agrees with each inbox", async () => {
  const world = createWorld();
  const asker = await world.person("asker", "member");
  const held = { initial_status: "blocked", block_reason: "Why?" } as const;
  await world.card({ ...held, title: "requester", block_clearer: "requester" }, asker);
  await world.card({ ...held, title: "orchestrator", block_clearer: "orchestrator" }, asker);
  await world.card({ ...held, title: "reviewer", block_clearer: "reviewer" }, asker);
  await cardIn(world, "review");
  const clients: Record<string, Client> = { asker };
  for (const role of ROLES) clients[role] = await world.person(role, role);
  const records = await world.app.database.read((db) => db.attention.findMany({ where: { resolvedAt: null } }));

  const questions: Record<string, string> = {};
  for (const { id, name, roles } of await world.app.database.read((db) => db.person.findMany())) {
    const inbox = await inboxOf(clients[name] as Client);
    const addressee = { personId: id, roles: JSON.parse(roles), boards: null };
    expect(inbox.map(({ id }) => id)).toEqual(
      records.filter((one) => isAddressedTo(one, addressee)).map(({ id }) => id),
    );
    questions[name] = inbox.flatMap(({ kind, title }) => (kind === "question" ? title : [])).join(" ");
  }
  expect(questions).toEqual({
    asker: "requester",
    viewer: "",
    member: "",
    orchestrator: "requester orchestrator",
    reviewer: "reviewer",
    admin: "requester orchestrator reviewer",
  });
});

test("dismissing a mention does not dismiss one that came after it was read", async () => {
  const world = createWorld();
  const min = await world.person("min", "viewer");
  const { id } = await world.card();
  const mention = async (body: string) => {
    await world.owner.call("cards.comment", { id, body });
    return (await min.call("attention.list", {})).items[0].id;
  };
  const [read, unread] = [await mention("@min thanks"), await mention("@min stop the deploy")];
  await refused(min.call("attention.dismiss", { id, entry: read }), "conflict", "stop the deploy");
  expect(await min.call("attention.dismiss", { id, entry: unread })).toEqual({ dismissed: 1 });
});
