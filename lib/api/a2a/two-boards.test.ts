import { expect, test } from "vitest";
import { PAINTER } from "@/lib/testing/a2a/painter";
import { serve } from "@/lib/testing/served";
import { attach, downloadText } from "@/lib/testing/staging";
import { createFleet } from "@/lib/testing/workers/fleet";

test("one Muster's a2a lane gives a card to another, answers its question, and gets the result", async () => {
  const [here, there] = [createFleet(), createFleet()];
  await there.lane("painter", PAINTER);
  const account = await there.person("other-board", "member");
  const url = `${await serve(there)}/.well-known/agent-card.json?assignee=painter`;
  await here.owner.call("lanes.add", { name: "remote", kind: "a2a", url, env: { A2A_TOKEN: account.token } });
  const { id } = await here.card({ title: "Paint the shed", assignee: "remote" });
  await attach(here.owner, id, "plan.txt", "Two coats");
  await Promise.all([here.dispatch(), there.dispatch()]);

  await here.reaches(id, "blocked");
  expect((await here.show(id)).comments.at(-1)?.body).toContain("Which colour?");
  await here.owner.call("cards.unblock", { id, reason: "Green" });
  await here.reaches(id, "done");

  const [handoff] = (await here.show(id)).handoffs;
  expect(handoff.summary).toContain("Painted");
  expect(handoff.artifacts.map(({ filename }) => filename)).toEqual(["Summary.md", "shed.txt"]);
  expect(await downloadText(here.owner, handoff.artifacts[1].attachment_id)).toBe("Two coats");
  const { items } = await account.call("inbound.list", {});
  expect(items).toMatchObject([{ state: "completed" }]);
  expect((await there.show(items[0].id)).task.title).toContain("Paint the shed");
});
