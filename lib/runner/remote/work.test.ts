import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { blobPath } from "@/lib/cards/attachments";
import { sha256 } from "@/lib/platform/system/random";
import { changeSettings } from "@/lib/runner/remote";
import { AWAIT_GO, createHosts } from "@/lib/testing/workers/remote";
import { createRepository } from "@/lib/testing/workers/repository";

const AGENT = fileURLToPath(new URL("../../testing/runner/agents/scripted-agent.mjs", import.meta.url));

test("a ready card wakes another host, though no clock moves, and a parent's artifact travels on to a third", async () => {
  const fleet = await createHosts();
  const [lab, laptop] = [await fleet.addHost("lab"), await fleet.addHost("laptop")];
  lab.lane("measure", "echo Measuring; echo 42 > result.txt; muster complete --summary Measured --artifact result.txt");
  laptop.lane("write", 'cat $(find "$MUSTER_INPUTS" -name result.txt)', { finish_on_exit: true });
  const idle = [lab, laptop].map((host) => host.proxy.next("runner.claim"));
  lab.start();
  laptop.start();
  await Promise.all(idle);

  const parent = await fleet.card({ assignee: "measure", gates: ["grep -q 42 result.txt"], review: false });
  const child = await fleet.card({ assignee: "write", parents: [parent.id], review: false });
  expect(await fleet.released(child.id)).toMatchObject([{ host: "laptop", outcome: "completed", summary: "42" }]);
  const { runs, handoffs } = await fleet.show(parent.id);
  expect(runs).toMatchObject([{ host: "lab", outcome: "completed" }]);
  expect(handoffs[0].checks).toContainEqual(expect.objectContaining({ kind: "gate", passed: true }));
  expect(await fleet.log(runs[0].id)).toMatch(/Measuring[\s\S]*The gate exited with code 0/);
});

test("a lane's command and secrets never leave its host, and the server's never reach it", async () => {
  const fleet = await createHosts();
  await fleet.lane("work", "echo the-servers-command", { env: { SERVER_TOKEN: "the-servers-secret" } });
  const lab = await fleet.addHost("lab");
  const command =
    'echo "$API_KEY $SERVER_TOKEN"; muster comment "Key: $API_KEY"; muster complete --summary "Used $API_KEY"';
  lab.lane("work", `: the-labs-command; ${command}`, { env: { API_KEY: "the-labs-secret" } });
  let sent = "";
  lab.proxy.onBytes = (bytes) => {
    sent += bytes;
  };
  lab.start();

  const { id } = await fleet.card({ assignee: "work", host_labels: ["lab"] });
  const [run] = await fleet.released(id);
  expect(run).toMatchObject({ host: "lab", summary: "Used [redacted]" });
  expect(await fleet.log(run.id)).toMatch(/^\[redacted\] \n/);
  expect(sent).toContain("Key: [redacted]");
  expect(sent).not.toContain("the-labs-");
});

test("a failed gate starts a further turn on the same host", async () => {
  const fleet = await createHosts();
  const lab = await fleet.addHost("lab");
  lab.lane("work", "touch turn-$MUSTER_TURN; echo Done", { finish_on_exit: true });
  lab.start();
  const { id } = await fleet.card({ assignee: "work", gates: ["test -e turn-1 -a -e turn-2"], review: false });
  expect(await fleet.released(id)).toMatchObject([{ outcome: "completed", turns: 2 }]);
});

test("a worktree's diff is frozen on its host, and a conversation is answered there", async () => {
  const fleet = await createHosts();
  const lab = await fleet.addHost("lab");
  lab.lane("coder", "echo new > new.txt; echo Written", { finish_on_exit: true });
  lab.start();
  const { id } = await fleet.card({ assignee: "coder", ...createRepository().worktree });
  await fleet.released(id);
  const [{ changes }] = (await fleet.show(id)).handoffs;
  expect(
    await text((await fleet.owner.download("attachments.download", { attachment_id: changes.diff_id })).content),
  ).toContain("+new");

  const { id: conversation } = await fleet.owner.call("conversations.create", { board: "default", lane: "coder" });
  await fleet.owner.call("conversations.send", { conversation, text: "Hello" });
  const replies = async () =>
    (await fleet.owner.call("conversations.messages", { conversation })).messages.find(({ kind }) => kind === "agent");
  expect(await fleet.until(replies)).toMatchObject({ text: "Written" });
});

test("an agent reports through its host's MCP relay, even while the line is down", async () => {
  const fleet = await createHosts();
  const lab = await fleet.addHost("lab");
  const steps = [
    { board: "kanban_comment", input: { body: "Halfway" } },
    { board: "kanban_complete", input: { summary: "Finished." } },
  ];
  writeFileSync(join(fleet.shared, "script.json"), JSON.stringify({ prompts: [steps] }));
  lab.lane("agent", `exec "${process.execPath}" "${AGENT}"`, { kind: "acp" });
  lab.proxy.fate = (operation) => {
    if (operation === "cards.comment") lab.proxy.fate = () => "refuse";
    return "pass";
  };
  lab.start();
  const { id } = await fleet.card({ assignee: "agent", review: false });
  await lab.kept(id);

  lab.proxy.restore();
  await lab.eventually(async () => (await fleet.status(id)) === "done");
  expect(await fleet.show(id)).toMatchObject({ comments: [{ body: "Halfway" }], runs: [{ summary: "Finished." }] });
});

test("a plugin runs from its host's own folder, with the host's model", async () => {
  const fleet = await createHosts();
  const lab = await fleet.addHost("lab");
  mkdirSync(lab.home.path("plugins"));
  const source =
    "export const apiVersion = 1; export const spawn = async (turn) => ({ reply: turn.env.MUSTER_MODEL });";
  writeFileSync(lab.home.path("plugins", "mine.mjs"), source);
  lab.lanes.add({ name: "p", kind: "plugin", plugin: "mine", finish_on_exit: true, model: "small" });
  lab.start();
  expect(await fleet.released((await fleet.card({ assignee: "p" })).id)).toMatchObject([{ summary: "small" }]);
});

test("a host limited to named gates runs no other, even for a card that it already has", async () => {
  const fleet = await createHosts();
  const lab = await fleet.addHost("lab");
  lab.lane("work", `${AWAIT_GO}; echo Done`, { finish_on_exit: true });
  lab.start();
  const { id } = await fleet.card({ assignee: "work", gates: ['touch "$SHARED/ran"'], max_retries: 1 });
  await fleet.atWork();
  const announced = lab.proxy.next("runner.announce");
  changeSettings(lab.home, { gates: "named" });
  lab.clock.advance(5);
  await fleet.card();
  await announced;
  fleet.go();

  const refused = await fleet.until(async () => (await fleet.show(id)).handoffs[0]);
  expect(JSON.stringify(refused.checks)).toContain("this host runs only named gates");
  expect(existsSync(join(fleet.shared, "ran"))).toBe(false);
});

test("a worker's refused report is told to it at once, and it can report again", async () => {
  const fleet = await createHosts();
  const lab = await fleet.addHost("lab");
  lab.lane("work", "muster complete --summary First --created-cards t_00000000 || muster complete --summary Second");
  lab.start();
  const [run] = await fleet.released((await fleet.card({ assignee: "work" })).id);
  expect(run.summary).toBe("Second");
  expect(await fleet.log(run.id)).toContain("which you did not create");
});

test("a dir workspace that had to be made says so in the log, once", async () => {
  const fleet = await createHosts();
  const lab = await fleet.addHost("lab");
  lab.lane("work", "echo Done", { finish_on_exit: true });
  lab.start();
  const card = { assignee: "work", workspace_kind: "dir", workspace_path: join(fleet.shared, "porject") } as const;
  const logOfOne = async () => fleet.log((await fleet.released((await fleet.card(card)).id))[0].id);
  expect(await logOfOne()).toContain("porject did not exist on this host");
  expect(await logOfOne()).not.toContain("did not exist");
});

test("another host refuses an artifact that its gate has changed, and holds a card whose input is lost", async () => {
  const fleet = await createHosts();
  const lab = await fleet.addHost("lab");
  lab.lane("maker", "[ -e out ] || echo draft > out; muster complete --artifact out");
  lab.start();
  const parent = await fleet.card({ assignee: "maker", gates: ["echo final > out"], review: false });
  await fleet.released(parent.id);
  const [refused, accepted] = (await fleet.show(parent.id)).handoffs;
  expect(refused.checks[0].detail).toContain("changed after it was copied");
  expect(accepted.artifacts).toMatchObject([{ sha256: sha256("final\n") }]);

  rmSync(blobPath(fleet.app.home, sha256("final\n")));
  const child = await fleet.card({ assignee: "maker", parents: [parent.id] });
  await fleet.released(child.id);
  expect((await fleet.show(child.id)).task.hold?.reason).toContain("out cannot be fetched");
});
