import { PassThrough, Readable, Writable } from "node:stream";
import { expect, onTestFinished, test } from "vitest";
import { pendingCommands } from "@/lib/automation/conversations";
import { runEmbedded } from "@/lib/cli";
import { run } from "@/lib/cli/run";
import { createFleet } from "@/lib/testing/workers/fleet";
import { slashCommands } from "@/workers/commands";
import { startTicks } from "@/workers/worker-loop";

/** Answers with the last line that it was given, in colour, and fails or hangs on request. */
const ECHO = `said=$(tail -n 1); case "$said" in fail) exit 3;; hang) echo thinking; sleep 600;; esac; printf '\\033[31mheard\\033[0m %s\\n' "$said"`;

async function setUp() {
  const fleet = createFleet();
  await fleet.owner.call("lanes.add", { name: "echo", command: ECHO });
  const { id } = await fleet.owner.call("conversations.create", { board: "default", lane: "echo" });

  function start(argv: string[], input: Readable = Readable.from([]), isTTY = false) {
    const output = { stdout: "", stderr: "" };
    let onOutput = () => {};
    const sink = (name: keyof typeof output) =>
      new Writable({
        write(chunk, _encoding, done) {
          output[name] += chunk;
          onOutput();
          done();
        },
      });
    const ended = run(["chat", ...argv], {
      ...{ env: fleet.env, clock: fleet.clock, cwd: () => fleet.shared, descendsFromWorker: () => false },
      stdin: () => Object.assign(input, { isTTY }),
      stdout: Object.assign(sink("stdout"), { isTTY }),
      stderr: sink("stderr"),
      interruption: () => new AbortController().signal,
    }).then((code) => ({ code, ...output }));
    async function printed(text: string) {
      while (!output.stdout.includes(text)) await new Promise<void>((resolve) => (onOutput = resolve));
    }
    return { ended, printed };
  }
  const chat = (...argv: string[]) => start(argv).ended;
  const send = (text: string) => fleet.owner.call("conversations.send", { conversation: id, text });
  const transcript = async () => (await fleet.owner.call("conversations.messages", { conversation: id })).messages;
  async function dispatch() {
    await fleet.dispatch();
    await fleet.until(async () => (await fleet.owner.call("fleet.status", {})).dispatcher.alive);
  }
  return { ...fleet, id, start, chat, send, transcript, dispatch };
}

test("one message prints its own reply, with no escapes, and a failed turn fails", async () => {
  const { id, chat, start, send, dispatch, owner, until, transcript } = await setUp();
  expect(await chat(id, "-m", "first")).toMatchObject({ code: 1, stderr: expect.stringContaining("No dispatcher") });
  await owner.call("fleet.pause", { all: true });
  await dispatch();
  await send("second");
  const third = chat(id, "-m", "third");
  await until(async () => (await transcript()).length === 3);
  await owner.call("fleet.resume", { all: true });
  expect(await third).toMatchObject({ code: 0, stdout: "heard third\n" });
  expect(await chat(id, "-m", "fail")).toMatchObject({ code: 1, stderr: expect.stringContaining("The turn failed") });
  const piped = await start(["echo", "--json"], Readable.from([Buffer.from("piped\n")])).ended;
  expect(JSON.parse(piped.stdout).reply.text).toContain("piped");
  expect((await chat(id, "-m", "/help")).stdout).toContain("/kanban");
});

test("conversations are listed, shown, renamed and archived", async () => {
  const { id, chat } = await setUp();
  expect((await chat(id, "-m", "hello", "--no-wait")).code).toBe(0);
  await chat("rename", id, "Weekly", "plan");
  expect((await chat()).stdout).toMatch(new RegExp(`${id} +default +echo +owner +queued .*Weekly plan`));
  expect((await chat("show", id)).stdout).toMatch(/owner \(.*waiting\)\n {2}hello/);
  await chat("archive", id);
  expect((await chat("--json")).stdout).toBe("[]\n");
  expect((await chat("--archived")).stdout).toContain(id);
  expect((await chat("nobody", "-m", "hi")).code).toBe(1);
  expect((await chat("echo", "-m", " ")).code).toBe(2);
  expect((await chat("--json")).stdout).toBe("[]\n");
});

test("on a terminal Ctrl-C stops the turn, and the talk goes on", async () => {
  const { id, start, dispatch, until, owner } = await setUp();
  await dispatch();
  const keys = new PassThrough();
  const terminal = start([id], keys, true);
  await terminal.printed("Ctrl-D leaves");
  keys.write("hang\r");
  await until(async () => (await owner.call("conversations.show", { conversation: id })).state === "working");
  keys.write("\u0003");
  await terminal.printed("Stopped by owner");
  keys.write("again\r");
  await terminal.printed("heard again");
  keys.write("\u0004");
  const { code, stdout } = await terminal.ended;
  expect(code).toBe(0);
  expect(stdout).not.toContain("[31m");
});

test("a command that ran before a crash is answered, and not done again", async () => {
  const { app, send, until, transcript, owner, dispatch, chat, id } = await setUp();
  await send("/kanban create “Only once”");
  const [{ id: message, line, board, actor } = expect.unreachable()] = await pendingCommands(app);
  await runEmbedded(app, { line, board, actor: actor ?? expect.unreachable(), key: `slash-command:${message}` });
  await send("/kanban list");
  onTestFinished(startTicks(app, [slashCommands]));
  await until(async () => (await transcript()).length === 4);
  const answers = (await transcript()).slice(2).map(({ text }) => text);
  expect(answers).toEqual([expect.stringContaining("Created t_"), expect.stringContaining("Only once")]);
  expect(await owner.call("cards.list", { board: "default" })).toHaveLength(1);
  await dispatch();
  expect((await chat(id, "-m", "/blueprint")).stdout).toContain("standup");
});
