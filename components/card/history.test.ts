import { expect, test } from "vitest";
import type { EventView } from "@/lib/model/views/history";
import { createWorld } from "@/lib/testing/world";
import { historyOf } from "./history";
import { SENTENCES } from "./sentences";

function told(kind: string, payload: EventView["payload"] = null) {
  const place = { id: 1, created_at: 1, run_id: null, board: "default", task_id: "t_1", status: null };
  return historyOf([{ ...place, kind, payload, actor: "ada" }], [])[0];
}

test("a shelved card says who put it back, and why", async () => {
  const world = createWorld();
  const { id } = await world.card();
  await world.owner.call("cards.shelve", { id, reason: "Too vague" });
  const { events, comments } = await world.show(id);
  expect(historyOf(events, comments)).toMatchObject([
    { actor: "owner", sentence: "created the card" },
    { actor: "owner", sentence: "put the card back in triage", comment: { body: "Too vague" } },
  ]);
});

test("every sentence reads well without a payload, as an imported event may have none", () => {
  const sentences = Object.keys(SENTENCES).flatMap((kind) => told(kind)?.sentence ?? []);
  expect(sentences.length).toBeGreaterThan(70);
  expect(sentences.filter((sentence) => /undefined|null/.test(sentence))).toEqual([]);
});

test("a field of the wrong type spoils neither the sentence nor the other fields", () => {
  expect(told("edited", { fields: 7 })?.sentence).toBe("edited the card");
  expect(told("created", { assignee: "writer", parents: "none" })?.sentence).toBe("created the card for writer");
});

test.each(["claim_extended", "constructor", "lane_added"])("%s is no kind of a card, and is told by name", (kind) => {
  const sentence = kind.replaceAll("_", " ");
  expect(told(kind, { reason: "Still alive" })).toMatchObject({ actor: "ada", sentence, detail: "Still alive" });
});

test("a claim is told as the lane's, and what the page shows elsewhere is left out", () => {
  expect(told("claimed", { lock: "writer", source_status: "review" })).toMatchObject({
    actor: "writer",
    sentence: "started reviewing",
  });
  expect([told("heartbeat"), told("comments_read"), told("intent_begun")]).toEqual([undefined, undefined, undefined]);
});
