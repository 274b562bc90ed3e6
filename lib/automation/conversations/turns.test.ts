import { expect, onTestFinished, test } from "vitest";
import { createJudgedFleet } from "@/lib/testing/workers/judged";
import { conversationTimers } from "@/workers/ticks";
import { startTicks } from "@/workers/worker-loop";

test("a goal's gate runs where the agent works, and its wait and the heartbeat outlast a restart", async () => {
  const fleet = await createJudgedFleet();
  await fleet.lane(
    "aide",
    'case "$(cat)" in *"wait is over"*) touch built ;; esac; echo "Turn of $MUSTER_CONVERSATION"',
  );
  const { id: conversation } = await fleet.owner.call("conversations.create", { board: "default", lane: "aide" });
  const say = (text: string) => fleet.owner.call("conversations.send", { conversation, text });
  const shown = () => fleet.owner.call("conversations.show", { conversation });
  fleet.says({ verdict: "wait", wait_seconds: 600 }, "done");
  await say("/heartbeat every 1h Any news?");
  await say("/goal Build it\ngate: test -e built");
  const first = await fleet.dispatch();
  await fleet.until(async () => (await shown()).goal?.wait);
  expect((await fleet.owner.call("fleet.status", {})).slots.used).toBe(0);
  await first.stop();

  fleet.clock.advance(600);
  await fleet.dispatch();
  await fleet.until(async () => (await shown()).goal?.status === "done");
  fleet.clock.advance(3000);
  onTestFinished(startTicks(fleet.app, [conversationTimers]));
  await fleet.until(async () => {
    const { heartbeat, state } = await shown();
    return heartbeat?.ticks === 1 && state === "idle";
  });

  const { messages } = await fleet.owner.call("conversations.messages", { conversation });
  expect(messages.filter(({ kind }) => kind === "agent").map(({ text }) => text)).toEqual(
    Array(3).fill(`Turn of ${conversation}`),
  );
  expect(messages.flatMap(({ checks }) => checks[0]?.passed ?? [])).toEqual([false, true]);
});
