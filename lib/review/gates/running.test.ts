import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createFleet } from "@/lib/testing/workers/fleet";
import { createRepository } from "@/lib/testing/workers/repository";

test("a false claim is sent back by the gate, whose evidence is kept, and changed code goes to review", async () => {
  const fleet = createFleet();
  const repo = createRepository({ answer: "41\n", "test/check.sh": 'echo "got $(cat answer)"; grep -q 42 answer\n' });
  const command =
    'cat > "$SHARED/turn$MUSTER_TURN"; [ "$MUSTER_TURN" = 1 ] || { echo 42 > answer; echo >> test/check.sh; }; echo All good';
  await fleet.lane("coder", command, { finish_on_exit: true });
  await fleet.owner.call("gates.add", { name: "tests", command: "sh ./test/check.sh" });
  const { id } = await fleet.card({ assignee: "coder", gates: ["tests", "true"], ...repo.worktree });
  await fleet.dispatch();

  expect(await fleet.released(id)).toMatchObject([{ outcome: "review_requested", turns: 2 }]);
  expect(fleet.read("turn2")).toMatch(/Gate tests failed: Exited with code 1[\s\S]*> got 41/);
  const [refused, accepted] = (await fleet.show(id)).handoffs;
  expect(refused).toMatchObject({
    accepted: false,
    checks: [{ kind: "exit" }, { passed: false, gate: { exit_code: 1, output: "got 41" } }, { passed: null }],
  });
  expect(accepted).toMatchObject({
    accepted: true,
    checks: [{}, { passed: true, gate: { touched: ["test/check.sh"] } }, { passed: true }],
  });
});

test("a gate that hangs is ended at its timeout, and the service that it probes is spared", async () => {
  const fleet = createFleet();
  const command =
    '[ "$MUSTER_TURN" = 1 ] && { sleep 600 & echo $! > service; } || kill -0 "$(cat service)" && touch "turn$MUSTER_TURN"';
  await fleet.lane("server", command, { finish_on_exit: true });
  const { id } = await fleet.card({ assignee: "server", gates: ["[ -e turn2 ] || exec sleep 600"], gate_timeout: 33 });
  await fleet.dispatch();
  await fleet.clock.elapse(33);

  expect(await fleet.released(id)).toMatchObject([{ outcome: "completed", turns: 2 }]);
  expect((await fleet.show(id)).handoffs[0].checks[1]).toMatchObject({
    passed: false,
    gate: { timed_out: true, duration_ms: 33_000 },
  });
});

test("a person's hand-off passes the same gates, and only an admin who is a person can override them", async () => {
  const fleet = createFleet();
  const [ada, min] = [await fleet.person("ada", "admin"), await fleet.person("min", "orchestrator")];
  const place = { workspace_kind: "dir", workspace_path: fleet.shared, gates: ["test -e proof"] };
  const [forced, proven] = [await fleet.card(place), await fleet.card(place)];
  await fleet.dispatch();

  expect(await min.call("cards.complete", { id: forced.id, summary: "Trust me", force: true })).toMatchObject({
    handoff: "submitted",
  });
  expect(await fleet.released(forced.id)).toMatchObject([{ outcome: "check_failed" }]);
  await expect(min.call("cards.setChecks", { id: forced.id, remove_gates: ["test -e proof"] })).rejects.toThrow(
    /has worked on/,
  );
  for (const caller of [min, fleet.owner]) {
    await expect(caller.call("cards.override", { id: forced.id, reason: "Fine" })).rejects.toMatchObject({
      code: "forbidden",
    });
  }
  expect(await ada.call("cards.override", { id: forced.id, reason: "The gate is wrong" })).toMatchObject({
    status: "done",
    mark: "overridden",
  });

  writeFileSync(join(fleet.shared, "proof"), "");
  await (await fleet.claim(proven.id, min)).call("cards.requestReview", { id: proven.id });
  expect(await fleet.released(proven.id)).toMatchObject([{ outcome: "review_requested" }]);
});

test("members pick named gates only, and a worker's cards inherit its checks, which it cannot weaken", async () => {
  const fleet = createFleet();
  const member = await fleet.person("mem", "member");
  await fleet.owner.call("gates.add", { name: "lint", command: "false" });
  await expect(fleet.card({ gates: ["touch owned"] }, member)).rejects.toThrow(/only an orchestrator/);
  const { id } = await fleet.card({ gates: ["lint"] }, member);
  const worker = await fleet.claim(id);

  await expect(worker.call("cards.setChecks", { id, remove_gates: ["lint"] })).rejects.toMatchObject({
    code: "forbidden",
  });
  await fleet.owner.call("gates.remove", { name: "lint" });
  expect((await fleet.card({}, worker)).gates).toMatchObject([{ name: "lint", command: "false" }]);
});

test.each([
  [{ goal_mode: true }, /needs a gate or a judge/],
  [{ consequence: "standard" }, /needs a judge/],
  [{ consequence: "critical" }, /at least one gate/],
])("creating %j with nothing to prove it is refused, and says what to set up", async (input, message) => {
  await expect(createFleet().card(input)).rejects.toThrow(message);
});

test("with no judge, gates alone decide a goal, and passing them is still no hand-off", async () => {
  const fleet = createFleet();
  const command =
    'cat > "$SHARED/turn$MUSTER_TURN"; echo x >> steps; [ "$MUSTER_TURN" != 5 ] || muster complete --summary Reached';
  await fleet.lane("stepper", command);
  const { id } = await fleet.card({ assignee: "stepper", goal_mode: true, gates: ['[ "$(wc -l < steps)" -ge 4 ]'] });
  await fleet.dispatch();

  expect(await fleet.released(id)).toMatchObject([{ outcome: "completed", turns: 5 }]);
  expect(fleet.read("turn5")).toContain("stays open until you hand it off");
});

test("a verifier that finishes on exit fails with code 1, and its output is the findings", async () => {
  const fleet = createFleet();
  await fleet.lane("check", "echo Found a bug; exit 1", { finish_on_exit: true });
  const { id } = await fleet.card({ assignee: "check", verifier: true });
  await fleet.dispatch();
  await fleet.released(id);
  expect((await fleet.show(id)).task.hold.reason).toBe("The check failed: Found a bug");
});
