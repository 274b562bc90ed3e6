import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { OperationName } from "@/lib/api/operations/types";
import { test as base, expect } from "./support";
import { dumpDatabase } from "./support/database";
import { addLingeringLane, isAlive, killHard, workersProcess } from "./support/processes";
import { type Attempt, expectRefused, OWNER, perform } from "./support/surfaces";

// With no dispatcher, nothing but the request under test can write.
const test = base.extend({ muster: async ({ install }, use) => use(await install.start("web")) });

function move(operation: OperationName, verb: string, body: object = {}, flags: string[] = []) {
  return (id: string, board = "default"): Attempt => ({
    operation,
    input: { id, board, ...body },
    rest: ["POST", `/boards/${board}/cards/${id}/${verb}`, body],
    cli: ["--board", board, verb, id, ...flags],
  });
}

const approve = move("cards.approve", "approve");
const archive = move("cards.archive", "archive");
const block = move("cards.block", "block", { reason: "Stuck" }, ["Stuck"]);
const claim = move("cards.claim", "claim");
const comment = move("cards.comment", "comment", { body: "Hello" }, ["Hello"]);
const complete = move("cards.complete", "complete", { summary: "Done" }, ["--summary", "Done"]);
const force = move("cards.complete", "complete", { summary: "Done", force: true }, ["--summary", "Done", "--force"]);
const heartbeat = move("cards.heartbeat", "heartbeat");
const requestReview = move("cards.requestReview", "request-review", { summary: "Done" }, ["--summary", "Done"]);
const unblock = move("cards.unblock", "unblock");

const show = (id: string, board = "default"): Attempt => ({
  operation: "cards.show",
  input: { id, board },
  rest: ["GET", `/boards/${board}/cards/${id}`],
  cli: ["--board", board, "show", id],
});
const create: Attempt = {
  operation: "cards.create",
  input: { board: "default", title: "New" },
  rest: ["POST", "/boards/default/cards", { title: "New" }],
  cli: ["create", "New"],
};
const addAdmin: Attempt = {
  operation: "users.add",
  input: { name: "extra", roles: ["admin"] },
  rest: ["POST", "/users", { name: "extra", roles: ["admin"] }],
  cli: ["users", "add", "extra", "--role", "admin"],
};

test("neither whoever did the work nor the owner can approve it, also through complete", async ({ muster }) => {
  const author = await muster.addPerson("author", "admin");
  const reviewer = await muster.addPerson("reviewer", "reviewer");
  const { id } = await muster.addCard();
  await muster.call("cards.requestReview", { id, summary: "My work" }, author.token);

  for (const attempt of [approve(id), complete(id), force(id), claim(id)]) {
    await expectRefused(muster, author.token, attempt, "forbidden", /submitted a hand-off/);
    await expectRefused(muster, OWNER, attempt, "forbidden", /owner may not/);
  }
  expect(await perform(muster, reviewer.token, "cards.approve", { id })).toMatchObject({ ok: true });
  expect(await muster.status(id)).toBe("done");
});

test("without a valid credential there is no access, on loopback too", async ({ muster }) => {
  const { id } = await muster.addCard();
  const leaver = await muster.addPerson("leaver", "orchestrator");
  await muster.call("users.update", { name: "leaver", disabled: true });

  for (const attempt of [show(id), create, complete(id), addAdmin]) {
    await expectRefused(muster, null, attempt, "unauthenticated", /sign in/i);
  }
  await expectRefused(muster, "made-up", create, "unauthenticated", /not known/);
  await expectRefused(muster, leaver.token, create, "unauthenticated", /revoked/);
});

const HOLDS = {
  blocked: { input: { initial_status: "blocked", block_reason: "Wait for the audit" }, reason: /blocked/ },
  triage: { input: { triage: true }, reason: /triage/ },
  reference: { input: { reference: true }, reason: /reference/ },
} as const;

for (const [kind, { input, reason }] of Object.entries(HOLDS)) {
  test(`a ${kind} card cannot be claimed or completed, even by an admin with force`, async ({ muster }) => {
    const admin = await muster.addPerson("chief", "admin");
    const { id } = await muster.addCard(input);
    for (const attempt of [claim(id), complete(id), force(id), requestReview(id)]) {
      await expectRefused(muster, admin.token, attempt, "conflict", reason);
    }
  });
}

test("a card cannot get past an unfinished parent, even with force", async ({ muster }) => {
  const parent = await muster.addCard();
  const { id } = await muster.addCard({ parents: [parent.id] });
  for (const attempt of [claim(id), force(id)]) {
    await expectRefused(muster, OWNER, attempt, "conflict", new RegExp(parent.id));
  }
});

test("a superseded run can write nothing", async ({ muster }) => {
  const { id } = await muster.addCard();
  const old = await muster.call("cards.claim", { id });
  await muster.call("cards.reclaim", { id });
  await muster.call("cards.claim", { id });

  for (const attempt of [complete(id), requestReview(id), block(id), heartbeat(id), comment(id), create]) {
    await expectRefused(muster, old.token, attempt, "unauthenticated", /has ended \(reclaimed\)/);
  }
});

test("a card cannot be claimed until its old worker has been swept", async ({ muster }) => {
  const started = await addLingeringLane(muster);
  const { id } = await muster.addCard({ assignee: "lingering" });
  await muster.json(["dispatch"]);
  const tree = await started();
  await killHard(workersProcess(muster));
  try {
    await muster.call("cards.reclaim", { id });
    await expectRefused(muster, OWNER, claim(id), "conflict", /not yet known to have stopped/);
    // The processes end with their runner, but only the next runner can say so.
    await expect.poll(() => tree.filter(isAlive)).toEqual([]);
  } finally {
    await muster.background(["daemon"], /running/);
  }
  await expect.poll(() => muster.status(id)).toBe("done");
});

test("each role is kept to what it may do", async ({ muster }) => {
  const ready = (await muster.addCard()).id;
  const held = (await muster.addCard({ ...HOLDS.blocked.input, block_clearer: "reviewer" })).id;
  const inReview = (await muster.addCard()).id;
  await muster.call("cards.requestReview", { id: inReview, summary: "Done" });

  const forbidden = {
    viewer: [create, comment(ready)],
    member: [claim(ready), complete(ready), archive(ready), approve(inReview)],
    orchestrator: [approve(inReview), complete(inReview), unblock(held), addAdmin],
    reviewer: [create, claim(ready)],
  } as const;
  for (const [role, attempts] of Object.entries(forbidden)) {
    const { token } = await muster.addPerson(role, role as keyof typeof forbidden);
    for (const attempt of attempts) await expectRefused(muster, token, attempt, "forbidden", /may not|only/i);
  }
});

test("a credential bound to one board finds no card of another", async ({ muster }) => {
  await muster.call("boards.create", { slug: "private" });
  const { id } = await muster.addCard({ board: "private" });
  const { token } = await muster.call("users.add", { name: "bound", roles: ["admin"], boards: ["default"] });

  for (const board of ["default", "private"]) {
    for (const attempt of [show(id, board), comment(id, board), claim(id, board)]) {
      await expectRefused(muster, token, attempt, "not_found", /There is no (card t_\w+\.|board)/);
    }
  }
  await expectRefused(muster, token, addAdmin, "forbidden", /on every board/);
});

test("one idempotency key, sent at once through every surface, makes one card", async ({ muster }) => {
  const { token } = await muster.addPerson("member", "member");
  const body = { title: "Once", idempotency_key: "nightly" };
  const surfaces = [
    async () => (await perform(muster, token, "cards.create", { board: "default", ...body })).value,
    async () => (await muster.rest("POST", "/boards/default/cards", { token, body })).body,
    () => muster.json(["create", "Once", "--idempotency-key", "nightly"], { token }),
  ];
  const cards = await Promise.all([...Array(24).fill(0), ...Array(24).fill(1), 2, 2].map((index) => surfaces[index]()));

  const stored = dumpDatabase(muster).Card;
  expect(stored).toHaveLength(1);
  expect(cards.map((card) => card.id)).toEqual(Array(50).fill(stored[0].id));
});

test("a repeated write returns its first result, and its key is refused for another write", async ({ muster }) => {
  const { token } = await muster.addPerson("member", "member");
  const { id } = await muster.addCard();
  const byAction = (body: string) => perform(muster, token, "cards.comment", { id, board: "default", body }, "key");
  const byRest = (body: string) =>
    muster.rest("POST", `/boards/default/cards/${id}/comment`, {
      token,
      body: { body },
      headers: { "idempotency-key": "key" },
    });
  const first = await byRest("First");
  const before = dumpDatabase(muster);

  expect(await byRest("First")).toEqual(first);
  expect(await byAction("First")).toEqual({ ok: true, value: first.body });
  expect(await byRest("Second")).toMatchObject({ status: 409 });
  expect(await byAction("Second")).toMatchObject({ ok: false, error: { code: "conflict" } });
  expect(dumpDatabase(muster)).toEqual(before);
});

test("a worker that drops its token, or its whole environment, does not become the owner", async ({ muster }) => {
  const out = muster.makeFolder("out");
  const disguises = {
    "no-token": "env -u MUSTER_TOKEN",
    "no-identity": "env -u MUSTER_TOKEN -u MUSTER_URL -u MUSTER_CARD -u MUSTER_RUN_ID",
    "no-environment": 'env -i PATH="$PATH"',
  };
  // The worker is even told where the data folder is.
  const lines = Object.entries(disguises).map(
    ([name, disguise]) =>
      `${disguise} MUSTER_HOME="$DATA" muster users add ${name} --role admin > "$OUT/${name}" 2>&1; echo "exit $?" >> "$OUT/${name}"`,
  );
  const env = { DATA: muster.home, OUT: out };
  await muster.call("lanes.add", {
    name: "sly",
    command: `${lines.join("\n")}\necho Tried`,
    finish_on_exit: true,
    env,
  });
  const { id } = await muster.addCard({ assignee: "sly" });
  await muster.background(["daemon"], /running/);
  await expect.poll(() => muster.status(id)).toBe("done");

  for (const name of Object.keys(disguises)) {
    expect(readFileSync(join(out, name), "utf8")).toMatch(/token[\s\S]*exit 1\n$/i);
  }
  expect(await muster.call("users.list", {})).toEqual([]);
});
