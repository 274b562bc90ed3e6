import { expect, test } from "vitest";
import type { Client, Input, OperationName } from "@/lib/api/operations";
import { CARD_VERBS, type CardVerb } from "@/lib/model/moves";
import { answerTo, refused } from "@/lib/testing/refusals";
import { type ScriptedRun, scriptedRunner } from "@/lib/testing/scripted-runner";
import { createWorld } from "@/lib/testing/world";

const board = "ops";

/** `asker` asks for every card, and `doer` is its assignee unless a state says otherwise. */
async function createCast() {
  const world = createWorld();
  const { owner } = world;
  await owner.call("boards.create", { slug: board });
  await owner.call("lanes.add", { name: "builder", command: "true" });
  await owner.call("gates.add", { name: "tests", command: "true" });
  const people = {
    viewer: await world.person("viewer", "viewer"),
    member: await world.person("member", "member"),
    asker: await world.person("asker", "member"),
    doer: await world.person("doer", "member", "reviewer"),
    orchestrator: await world.person("orchestrator", "orchestrator"),
    reviewer: await world.person("reviewer", "reviewer"),
    admin: await world.person("admin", "admin"),
  };
  const [linked, spare] = [await world.card({ board, triage: true }), await world.card({ board, triage: true })];
  const runner = await scriptedRunner(world);
  const card = async (input: Partial<Input<"cards.create">> = {}, by: Client = people.asker) =>
    (await world.card({ board, assignee: "doer", related: [linked.id], ...input }, by)).id;
  return { ...world, ...people, callers: { ...people, owner }, linked: linked.id, spare: spare.id, runner, card };
}
type Cast = Awaited<ReturnType<typeof createCast>>;

interface Built {
  id: string;
  /** Speaks for the card's open run. */
  worker?: Client;
  run?: ScriptedRun;
}

async function after(id: string, ...steps: [Client, OperationName, object?][]): Promise<Built> {
  for (const [client, name, input] of steps) await client.call(name, { id, ...input });
  return { id };
}

const inReview = async (cast: Cast) => after(await cast.card(), [cast.doer, "cards.requestReview"]);
const blockedFor = (clearer: string) => async (cast: Cast) =>
  after(await cast.card(), [cast.owner, "cards.block", { clearer }]);

async function supervised(cast: Cast, input: Partial<Input<"cards.create">> = {}) {
  const id = await cast.card({ assignee: "builder", ...input }, cast.owner);
  const run = await cast.runner.next();
  return { id, run, worker: await run.turn() };
}

const STATES: Record<string, (cast: Cast) => Promise<Built>> = {
  "in triage": async ({ card }) => ({ id: await card({ triage: true }) }),
  "kept as a reference": async ({ card, owner }) => ({
    id: await card({ reference: true, assignee: undefined }, owner),
  }),
  "waiting for a parent": async ({ card, linked }) => ({ id: await card({ parents: [linked], related: [] }) }),
  scheduled: async ({ card, owner }) => after(await card(), [owner, "cards.schedule"]),
  ready: async ({ card }) => ({ id: await card() }),
  "on a paused board": async ({ card, owner }) => {
    await owner.call("fleet.pause", { board });
    return { id: await card() };
  },
  "on an archived board": async ({ card, owner }) => {
    const id = await card();
    await owner.call("boards.archive", { board });
    return { id };
  },
  "claimed by a person": async ({ card, claim, doer }) => {
    const id = await card();
    return { id, worker: await claim(id, doer) };
  },
  "with a lane's worker": supervised,
  "with a lane's worker, and a gate": (cast) => supervised(cast, { gates: ["tests"] }),
  "handed off by a worker that still runs": async (cast) => {
    const built = await supervised(cast);
    await built.worker.call("cards.complete", { id: built.id, summary: "The first hand-off" });
    return built;
  },
  "whose last worker is being stopped": async (cast) => {
    const { id, run } = await supervised(cast, { gates: ["tests"] });
    return { ...(await after(id, [cast.owner, "cards.reclaim"])), run };
  },
  "whose hand-off failed a check": async (cast) => {
    const { id, run, worker } = await supervised(cast);
    await worker.call("cards.complete", { id, artifacts: ["missing.txt"] });
    await run.settle();
    return { ...(await after(id, [cast.owner, "cards.block"])), run };
  },
  "blocked for its requester": blockedFor("requester"),
  "blocked for an orchestrator": blockedFor("orchestrator"),
  "blocked for a reviewer": blockedFor("reviewer"),
  "in review": inReview,
  "in review, and waiting for a parent": async (cast) =>
    after((await inReview(cast)).id, [cast.owner, "cards.link", { parent: cast.linked }]),
  "in review with a patch": async ({ card, claim, doer }) => {
    const id = await card();
    const worker = await claim(id, doer);
    await worker.call("patches.propose", {
      board,
      target: `memory:${id.slice(2)}`,
      content: "Hello",
      reason: "Learned",
    });
    return after(id, [worker, "cards.complete"]);
  },
  "claimed from review": async (cast) => {
    const { id } = await inReview(cast);
    return { id, worker: await cast.claim(id, cast.reviewer) };
  },
  done: async ({ card, doer }) => after(await card(), [doer, "cards.complete"]),
  archived: async ({ card, owner }) => after(await card(), [owner, "cards.archive"]),
};

/** A well-formed request for each verb. It is written apart from the server's table, so that it checks that table. */
async function attempt(cast: Cast, caller: Client, verb: CardVerb, id: string, hash?: string) {
  const requests: Record<CardVerb, [OperationName, object?]> = {
    claim: ["cards.claim"],
    complete: ["cards.complete", { force: true }],
    request_review: ["cards.requestReview", { force: true }],
    approve: ["cards.approve", { hash }],
    request_changes: ["cards.requestChanges", { reason: "Because" }],
    reopen_review: ["cards.reopenReview"],
    reject: ["cards.reject"],
    block: ["cards.block"],
    unblock: ["cards.unblock"],
    schedule: ["cards.schedule"],
    promote: ["cards.promote"],
    reclaim: ["cards.reclaim"],
    shelve: ["cards.shelve"],
    reopen: ["cards.reopen", { reason: "Because" }],
    land: ["cards.land", { wait: false }],
    revert: ["cards.revert"],
    archive: ["cards.archive"],
    pause_goal: ["cards.pauseGoal"],
    take_over: ["cards.takeOver"],
    override: ["cards.override", { reason: "Because" }],
    route: ["cards.route", { assignee: "member" }],
    assign: ["cards.assign", { assignee: "member" }],
    reassign: ["cards.reassign", { assignee: "member", reclaim: (await cast.status(id)) !== "review" }],
    edit: ["cards.edit", { priority: 3 }],
    set_checks: ["cards.setChecks", { add_criteria: ["It works"] }],
    comment: ["cards.comment", { body: "Hello" }],
    attach: ["attachments.add", { filename: "note.txt" }],
    link: ["cards.link", { parent: cast.spare, kind: "related" }],
    unlink: ["cards.unlink", { parent: cast.linked }],
    port: ["cards.port", { id: undefined, ids: [id], to: "default" }],
  };
  const [name, input] = requests[verb];
  const request = JSON.parse(JSON.stringify({ id, ...input }));
  return caller.call(name, request, { upload: [Buffer.from("Hello")] });
}

/** These leave a card's status, run and holder as they are, so the next verb can be tried on the same card. */
const HARMLESS: CardVerb[] = ["edit", "set_checks", "comment", "attach", "link", "unlink", "port"];

test.for(Object.keys(STATES))(
  "on a card %s, each offered move succeeds and each other one is refused",
  { tags: ["exhaustive"] },
  async (state) => {
    const cast = await createCast();
    const { owner } = cast;
    await owner.call("fleet.pause", { board: "default" });
    let built = await STATES[state](cast);
    async function rebuild() {
      if (state === "on an archived board") await owner.call("boards.restore", { board });
      if ((await cast.status(built.id)) !== "archived") await owner.call("cards.archive", { id: built.id });
      await built.run?.release();
      built = await STATES[state](cast);
    }

    for (const name of [...Object.keys(cast.callers), ...(built.worker ? ["worker"] : [])]) {
      const caller = () => ({ ...cast.callers, worker: built.worker })[name] as Client;
      const { moves, refusals } = await caller().call("cards.show", { id: built.id });
      const hash = async () => (await cast.show(built.id)).handoffs.at(-1)?.hash;
      const others = CARD_VERBS.filter((verb) => !moves.includes(verb));
      const seen = await hash();
      for (const verb of others) {
        const answer = await answerTo(attempt(cast, caller(), verb, built.id, seen));
        expect(answer, `${name} is not offered ${verb}`).toMatch(
          refusals[verb]?.code ?? /forbidden|conflict|not_found/,
        );
      }
      for (const verb of moves) {
        const trying = attempt(cast, caller(), verb, built.id, verb === "approve" ? await hash() : undefined);
        await expect(trying, `${name} is offered ${verb}`).resolves.toBeDefined();
        if (!HARMLESS.includes(verb)) await rebuild();
      }
      if (moves.includes("unlink")) await rebuild();
    }
  },
);

test("the states between them offer every verb", async () => {
  const offered = new Set<CardVerb>();
  for (const state of [
    "in triage",
    "ready",
    "whose hand-off failed a check",
    "in review",
    "claimed by a person",
    "done",
  ]) {
    const cast = await createCast();
    const { id } = await STATES[state](cast);
    for (const verb of (await cast.admin.call("cards.show", { id })).moves) offered.add(verb);
  }

  // These two take a repository, and lib/views/board/landing.test.ts has them.
  expect(offered).toEqual(new Set(CARD_VERBS.filter((verb) => verb !== "land" && verb !== "revert")));
});

test("a board gives each caller its own moves, with the reasons, and the shared stream carries none", async () => {
  const cast = await createCast();
  const { id } = await inReview(cast);
  const elsewhere = await cast.card({ board: "default", related: [] });
  const ask = (caller: Client) => caller.call("boards.moves", { board, ids: [id, elsewhere] });

  expect(await ask(cast.reviewer)).toMatchObject([
    { id, status: "review", moves: expect.arrayContaining(["approve"]) },
  ]);
  const [own] = await ask(cast.doer);
  expect(own.refusals.approve?.message).toBe(
    `doer submitted a hand-off for ${id}, and so cannot approve it. Another reviewer must.`,
  );
  expect(own.refusals).not.toHaveProperty("unblock");
  expect(await cast.doer.call("cards.show", { id })).toMatchObject({ moves: own.moves, refusals: own.refusals });
  expect(await cast.doer.call("events.changes", { cursor: 0, board })).toEqual(
    await cast.viewer.call("events.changes", { cursor: 0, board }),
  );
});

test("a card lists the attachments that the caller may remove", async () => {
  const { card, member, asker, orchestrator } = await createCast();
  const id = await card();
  const attach = async (by: Client) =>
    (await by.call("attachments.add", { id, filename: "note.txt" }, { upload: [Buffer.from("Hello")] })).id;
  const [own, other] = [await attach(member), await attach(asker)];

  expect((await orchestrator.call("cards.show", { id })).removable_attachments).toEqual([own, other]);
  expect((await member.call("cards.show", { id })).removable_attachments).toEqual([own]);
  await refused(member.call("attachments.remove", { attachment_id: other }), "forbidden");
  await member.call("attachments.remove", { attachment_id: own });
  expect((await member.call("cards.show", { id })).removable_attachments).toEqual([]);
});
