import { expect, test } from "vitest";
import { meantBy } from "@/lib/model/conversation-facts";
import { startChat } from "@/lib/testing/conversations/chat";
import { readControl } from "./control";

test("a control is understood in any case, punctuation and courtesy, and only when it says nothing else", () => {
  const said = {
    stop: ["stop it", "STOP!", "please stop the loop, thanks", "Could you cancel that?", "stop stop", "turn it off 🙏"],
    pause: ["pause.", "Hold on", "stop for now", "pause it for a moment please"],
    resume: ["resume please", "ok, carry on", "Continue the goal"],
    status: ["", "?", "Status?", "how's it going?", "what is the status", "will it stop?", "Is the loop off"],
    null: ["don't stop", "stop the leak", "pause, then resume", "please", "멈춰"],
  };
  for (const [control, texts] of Object.entries(said))
    for (const text of texts) expect([text, String(readControl(text))]).toEqual([text, control]);
});

test("a goal or a loop that is not over is replaced only by a command that says so", async () => {
  const { say, shown } = await startChat();
  await say("/goal Count the stock\ngate: test -e count");
  await say("/loop 5m Poll");
  await say("/Goal, pause it!");
  await say("/goal resume please");
  const before = await shown();
  expect(before.goal).toMatchObject({ status: "active", gates: [{ command: "test -e count" }] });

  for (const text of [
    "/loop 멈춰",
    "/loop stop doing that",
    "/loop 5m stop",
    "/goal get back to work",
    "/goal resume\nturns: 9",
  ])
    await expect(say(text)).rejects.toThrow("--replace");
  for (const text of ["/goal gate clear 2", "/subgoal stop it"]) await expect(say(text)).rejects.toThrow("Write");
  expect(await shown()).toEqual(before);

  expect(await say("/heartbeat every 2 weeks Look")).toMatch(/every (14d|2w)/);
  expect(await say("/loop —replace 10m Look")).toContain("It replaces this one:\nPoll");
  await say("/goal --replace Weigh it\ngate: scale --replace");
  await say("/stop the loop.");
  expect(await shown()).toMatchObject({
    loop: null,
    goal: { title: "Weigh it", gates: [{ command: "scale --replace" }] },
  });
});

test("a command, an answer and a stop reach only the goal, loop, question or turn that was seen", async () => {
  const { me, conversation, say, shown, answer, pass } = await startChat();
  const sendAsOf = (view, text: string) =>
    me.call("conversations.send", { conversation, text, seen: meantBy(text, view) });
  await say("Tidy up");
  const first = await shown();
  await answer("May I sort the files?");
  await say("/loop 5m Poll");
  const asked = await shown();
  await pass(0);
  await answer("Nothing new");
  expect((await shown()).question).toEqual(asked.question);
  await pass(300);
  await expect(me.call("conversations.stop", { conversation, seen: { turn_id: first.turn_id } })).rejects.toThrow(
    "another has begun",
  );
  await answer("May I delete the data?");

  await expect(sendAsOf(asked, "Yes, go ahead")).rejects.toThrow('now asks "May I delete the data?"');
  await sendAsOf(asked, "/loop pause");
  await say("/loop --replace 5m Poll");
  await expect(sendAsOf(asked, "/loop stop")).rejects.toThrow("it has a new loop");
  await say("/goal Count\ngate: make a\ngate: make b");
  const gated = await shown();
  await say("/goal gate remove 1");
  await expect(sendAsOf(gated, "/goal gate remove 1")).rejects.toThrow("its goal has been changed");
});

test("a loop whose lane or board is paused is held, and says why", async () => {
  const { owner, say, shown } = await startChat();
  await say("/loop 5m Poll");
  await owner.call("fleet.pause", { lane: "aide" });
  expect((await shown()).loop).toMatchObject({ status: "held", next_at: null });
  expect(await say("/loop status")).toMatch(/is held.*The lane aide is paused/);
  await owner.call("fleet.resume", { lane: "aide" });
  expect((await shown()).loop?.status).toBe("active");

  await owner.call("fleet.pause", { board: "default" });
  expect((await owner.call("manifest.list", {})).loops).toMatchObject([
    { state: "held", trigger: "The board default is paused." },
  ]);
});
