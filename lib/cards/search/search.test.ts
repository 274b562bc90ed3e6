import { describe, expect, it } from "vitest";
import { clientFor } from "@/lib/api/operations";
import { OWNER } from "@/lib/model/access";
import { inReadTransaction } from "@/lib/platform/context";
import { loadCards } from "@/lib/testing/bulk";
import { createWorld } from "@/lib/testing/world";
import { indexBatch, matchingSeqs, similarCards } from ".";

describe.each([
  ["before the indexer has run", false],
  ["from the index", true],
])("search, %s", (_when, indexed) => {
  function setUp() {
    const world = createWorld();
    const settle = async () => {
      while (indexed && (await indexBatch(world.app)));
    };
    const search = async (query: string, more = {}, client = world.owner) => {
      await settle();
      return client.call("cards.search", { query, ...more });
    };
    const ids = async (...args: Parameters<typeof search>) => (await search(...args)).hits.map((hit) => hit.id);
    return { ...world, settle, search, ids };
  }

  it("finds short unspaced words, prefixes, either accent, and ids", async () => {
    const { card, ids } = setUp();
    const body = "내일 주간회의록을 API를 정리. 東京都の会議室でデータ。Café Straße resume internationalization";
    const { id } = await card({ body });
    await card({ title: "의회 京東 international" });
    const found = ["회의", "록", "会議", "室", "東京都", "ﾃﾞｰﾀ", "회의".normalize("NFD"), "api", "cafe", "RÉSUMÉ"];
    for (const query of [...found, "strasse", "caf", "internationaliz", "정리 resu", id, id.slice(0, 8)]) {
      expect(await ids(query), query).toEqual([id]);
    }
    for (const query of ["회록", "afe", "internationally", "cafe tea"]) expect(await ids(query), query).toEqual([]);
  });

  it("takes any input as plain text", async () => {
    const { card, ids } = setUp();
    const { id } = await card({ title: "Salt AND pepper, or not" });
    for (const query of ['"salt', "salt AND", "NOT salt", "(salt*) OR", "-salt: ^pepper", "salt\0"]) {
      expect(await ids(query), query).toEqual([id]);
    }
    for (const query of ['"', "*", "%", "§", "\ud800"]) expect(await ids(query), query).toEqual([]);
  });

  it("marks the match in a comment or a hand-off, and forgets edited text", async () => {
    const { card, owner, search, ids } = setUp();
    const { id } = await card({ title: "Walrus" });
    await search("walrus");
    await owner.call("cards.edit", { id, title: "Otter" });
    await owner.call("cards.comment", { id, body: "<b>주간회의록</b>" });
    await owner.call("cards.complete", { id, summary: "Shipped it", metadata: { files: ["a\nkelp.ts"] } });
    expect(await ids("walrus")).toEqual([]);
    expect((await search("otter 회의")).hits[0]?.snippet).toEqual({
      source: "comment",
      parts: [
        { text: "<b>주간", match: false },
        { text: "회의", match: true },
        { text: "록</b>", match: false },
      ],
    });
    for (const query of ["shipped", "kelp"]) expect((await search(query)).hits[0]?.snippet?.source).toBe("handoff");
  });

  it("shows no hidden card, other board or other tenant", async () => {
    const { app, card, owner, ids } = setUp();
    await owner.call("boards.create", { slug: "other" });
    const ours = await card({ title: "Plan", tenant: "acme" });
    const theirs = await card({ title: "Plan", tenant: "acme two" });
    const far = await card({ title: "Plan", board: "other" });
    const hidden = await card({ title: "Plan" });
    await ids("plan");
    await owner.call("cards.archive", { id: hidden.id });
    await owner.call("cards.hide", { id: hidden.id });
    const bound = clientFor(app, { ...OWNER, boards: ["default"] });
    expect(await ids("plan")).toEqual([far.id, theirs.id, ours.id]);
    expect(await ids("plan", {}, bound)).toEqual([theirs.id, ours.id]);
    expect(await ids("plan", { limit: 1 }, clientFor(app, { ...OWNER, tenant: "acme" }))).toEqual([ours.id]);
    await expect(ids("plan", { board: "other" }, bound)).rejects.toMatchObject({ code: "not_found" });
  });

  it("pages through titles, then the rest, with each card once", async () => {
    const { card, search } = setUp();
    const made: string[] = [];
    for (const title of ["Kelp", "Other", "Kelp", "Other", "Kelp"]) made.push((await card({ title, body: "kelp" })).id);
    const seen: string[] = [];
    for (let after: string | null | undefined; after !== null; ) {
      const page = await search("kelp", { limit: 2, after });
      seen.push(...page.hits.map((hit) => hit.id));
      after = page.next;
    }
    expect(seen).toEqual([4, 2, 0, 3, 1].map((index) => made[index]));
  });

  it("serves the board's filter and the hints of similar cards", async () => {
    const { app, card, owner, settle } = setUp();
    const close = await card({ title: "Export invoices as CSV" });
    const loose = await card({ title: "Export the logs" });
    await card({ title: "Fix the roof" });
    await owner.call("cards.complete", { id: loose.id, summary: "Done" });
    await settle();
    await inReadTransaction({ app, actor: OWNER }, async (ctx) => {
      const board = "default";
      expect(await matchingSeqs(ctx, { board, text: "exp", limit: 1 })).toEqual({ seqs: [1], more: true });
      const similar = await similarCards(ctx, { board, title: "Please export the invoice list" });
      expect(similar.map(({ id }) => id)).toEqual([close.id, loose.id]);
    });
  });
});

it("finds rows that were loaded in bulk, with no indexer running", async () => {
  const world = createWorld();
  const [first = ""] = await loadCards(world, 700, "coder");
  expect(await world.owner.call("cards.search", { query: first })).toMatchObject({ hits: [{ id: first }] });
  const second = await world.owner.call("cards.search", { query: "t_000001f4" });
  expect(second).toMatchObject({ hits: [{ id: "t_000001f4" }], indexing: false });
});
