import { expect, test } from "vitest";
import { type Dependent, listDependents, unseenDependents } from "@/lib/model/dependents";
import { createCli } from "@/lib/testing/cli";
import { refused } from "@/lib/testing/refusals";
import { tempFolder } from "@/lib/testing/world";

const board = "default";

/** One of everything that can name a lane, a gate, a target, the judge or a person. */
async function withDependents() {
  const cli = await createCli();
  const { owner, card } = cli;
  await owner.call("lanes.add", { name: "coder", kind: "acp", command: "true" });
  await owner.call("gates.add", { name: "tests", command: "true" });
  await owner.call("models.add", { name: "judge", model_id: "m", base_url: "http://127.0.0.1:9" });
  await owner.call("targets.add", { address: "file:log", location: `${tempFolder()}/log` });
  const kim = await cli.person("kim", "admin");
  const theirs = await card({ assignee: "kim" });
  await owner.call("boards.update", { board, policy: { default_assignee: "coder" } });
  await owner.call("forms.add", { name: "bug", board, title: "Bug", lane: "coder", gates: ["tests"] });
  const open = await card({ gates: ["tests"], consequence: "standard" });
  await owner.call("cards.archive", { id: (await card({ gates: ["tests"] })).id });
  const job = { board, schedule: "every 1h", confirm: true };
  const making = await kim.call("jobs.create", { ...job, name: "Tidy", card: { title: "Tidy", gates: ["Tests"] } });
  const asking = await owner.call("jobs.create", { ...job, name: "Ask", prompt: "Hi", failure_deliver: ["file:log"] });
  const chat = await kim.call("conversations.create", { board, lane: "coder" });
  for (const text of ["/goal Ship it", "/goal gate add tests"])
    await kim.call("conversations.send", { conversation: chat.id, text });
  await kim.call("subscriptions.add", { board, to: "file:log" });
  const keys = {
    ...{ open: `card:${open.id}`, theirs: `card:${theirs.id}`, chat: `conversation:${chat.id}` },
    ...{ making: `job:${making.id}`, asking: `job:${asking.id}` },
  };
  const on = async (kind, name) => (await owner.call("dependents.list", { kind, name })).map(({ key }) => key);
  return { ...cli, kim, keys, on, open };
}

test("all that is still at work and names a setting is listed, and nothing else", async () => {
  const { keys, on, owner } = await withDependents();
  const { open, theirs, making, asking, chat } = keys;
  expect(await on("lane", "coder")).toEqual(["board:default", "form:bug", making, asking, chat, open]);
  expect(await on("gate", "tests")).toEqual(["form:bug", making, chat, open]);
  expect(await on("target", "file:log")).toEqual([asking, "subscription:1"]);
  expect(await on("model", "judge")).toEqual([chat, open]);
  expect(await on("person", "kim")).toEqual([making, chat, "subscription:1", theirs]);
  await owner.call("models.add", { name: "spare", model_id: "m" });
  expect(await on("model", "spare")).toEqual([]);
});

test("a removal is refused for a dependent that its sender did not see, and not for one that has gone", async () => {
  const { owner, on, card, open } = await withDependents();
  for (const attempt of [
    () => owner.call("lanes.remove", { name: "coder" }),
    () => owner.call("gates.remove", { name: "tests" }),
    () => owner.call("targets.remove", { address: "file:log" }),
    () => owner.call("models.remove", { name: "judge" }),
  ]) {
    expect((await refused(attempt(), "conflict", "That would break")).details.dependents).not.toEqual([]);
  }

  const dependents = await on("lane", "coder");
  const late = await card({ title: "Late" });
  const remove = () => owner.call("lanes.remove", { name: "coder", dependents });
  await refused(remove(), "conflict", `than you saw: the card ${late.id} (Late).`);
  await refused(
    owner.call("users.update", { name: "kim", disabled: true, dependents: [] }),
    "conflict",
    "than you saw",
  );
  for (const { id } of [late, open]) await owner.call("cards.archive", { id });
  expect((await remove()).dependents).toHaveLength(dependents.length - 1);
  expect(await owner.call("lanes.list", {})).toEqual([]);
});

test("a script is stopped by what would break, unless it forces, and is never kept from disabling someone", async () => {
  const { muster, json, keys, on, kim } = await withDependents();
  const stopped = await muster(["targets", "remove", "file:log"]);
  expect(stopped).toMatchObject({ code: 1, stderr: expect.stringMatching(/--force[\s\S]*kim follows board default/) });
  const forced = await muster(["targets", "remove", "file:log", "--force"]);
  expect(forced).toMatchObject({ code: 0, stderr: expect.stringContaining("(Ask): What it sends there is lost.") });

  expect((await muster(["dependents", "lane", "coder"])).stdout).toMatch(/form bug +default +Its new cards/);
  await json(["lanes", "rm", "coder", "--dependents", (await on("lane", "coder")).join()]);

  const disabled = await json(["users", "disable", "kim"]);
  expect(disabled.dependents.map(({ key }) => key)).toContain(keys.making);
  await refused(kim.call("me.show", {}), "unauthenticated");
});

test("past the listed ones a count stands for the rest, and may shrink but not grow", () => {
  const cards = (from: number, to: number): Dependent[] =>
    Array.from({ length: to - from }, (_, at) => ({
      ...{ kind: "card", id: from + at, board, path: null, effect: "Waits.", breaks: true },
    }));
  const listed = listDependents(cards(0, 60));
  expect(listed.at(-1)).toMatchObject({ key: "card:+10", label: "10 more cards" });
  const keys = listed.map(({ key }) => key);
  expect(unseenDependents(cards(5, 60), keys)).toEqual([]);
  expect(unseenDependents(cards(5, 61), keys)).toMatchObject([{ id: 60 }]);
});

test("removing a gate that was edited brings no earlier command back", async () => {
  const { owner, open, show, keys } = await withDependents();
  await owner.call("gates.update", { name: "tests", command: "make check" });
  await owner.call("gates.remove", { name: "tests", force: true });
  const { goal } = await owner.call("conversations.show", { conversation: keys.chat.split(":")[1] });
  for (const { gates } of [(await show(open.id)).task, goal]) expect(gates).toMatchObject([{ command: "make check" }]);
});
