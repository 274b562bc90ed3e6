import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { TOOL_PREFIXES } from "@/lib/model/tool-names";
import { createHosts } from "@/lib/testing/workers/remote";
import { tempFolder } from "@/lib/testing/world";
import { USAGE } from "./scripted-model";
import { createRepo, createStage, git, inOrder, type Peer, prepareLane, textOf, writeFiles } from "./stage";

function tokensIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .flatMap((file) => readFileSync(join(file.parentPath, file.name), "latin1").match(/mst_[\w-]{43}/g) ?? []);
}

/** What every real agent must do. */
export function testLane(peer: Peer): void {
  const board = (name: string, input = {}) => ({ tool: peer.boardTool(name), input });
  const isOwn = (name: string) => !TOOL_PREFIXES.some((prefix) => name.startsWith(peer.boardTool(prefix)));
  const finish = board("kanban_complete", { summary: "Finished." });

  test("reads a hand-off, changes a worktree, asks for review, is sent back and finishes", async () => {
    const stage = await createStage(
      peer,
      inOrder(
        board("kanban_show"),
        ({ messages }) => peer.write("greeting.txt", `${/The greeting is (\w+)/.exec(messages.at(-1).content)?.[1]}\n`),
        board("kanban_request_review", { summary: "Wrote the greeting." }),
        { text: "It is ready for review." },
        (request) => peer.shell(`echo ${/Add the word (\w+)/.exec(textOf(request))?.[1]} >> greeting.txt`),
        finish,
        { text: "The word is added." },
      ),
    );
    const repo = createRepo();
    const reviewer = await stage.person("reviewer", "reviewer");
    const parent = await stage.card({ title: "Choose a greeting" });
    const setUp = { workspace_kind: "worktree", workspace_path: repo, review: true } as const;
    const { id } = await stage.card({ title: "Write it down", assignee: "coder", parents: [parent.id], ...setUp });
    await stage.owner.call("cards.complete", { id: parent.id, summary: "The greeting is ahoy" });
    await stage.dispatch();

    const first = await stage.run(id);
    expect(first).toMatchObject({ outcome: "review_requested", turns: 1, model: expect.stringContaining("usual") });
    expect(first).toMatchObject({ input_tokens: 4 * USAGE.prompt_tokens, output_tokens: 4 * USAGE.completion_tokens });
    expect(first.log).toMatch(/→ .*kanban_show.*→ .*greeting\.txt.*It is ready for review\./s);
    expect(git(repo, "show", `wt/${id}:greeting.txt`)).toBe("ahoy\n");

    await reviewer.call("cards.requestChanges", { id, reason: "Add the word sailor" });
    const second = await stage.run(id, 2);
    expect(second.log).toContain("Resumed conversation");
    expect(second.log).toMatch(/→ .*echo sailor/);
    expect(second.log).not.toContain("It is ready for review.");
    expect(second.input_tokens).toBe(3 * USAGE.prompt_tokens);
    expect(textOf(stage.requests()[4])).toContain("It is ready for review.");
    expect(await stage.status(id)).toBe("review");
    await reviewer.call("cards.approve", { id });
    expect(await stage.status(id)).toBe("done");
    expect(git(repo, "show", `wt/${id}:greeting.txt`)).toBe("ahoy\nsailor\n");
    expect(existsSync(join(repo, "greeting.txt"))).toBe(false);
  });

  test("works on another host, and hands off there while the server is out of reach", async () => {
    const fleet = await createHosts();
    const lab = await fleet.addHost("lab");
    const cutAndFinish = () => {
      lab.proxy.cut();
      return board("kanban_complete", { summary: "Finished.", artifacts: ["result.txt"] });
    };
    const script = inOrder(board("kanban_show"), peer.shell("echo 42 > result.txt"), cutAndFinish);
    lab.lanes.add((await prepareLane(peer, script)).lane);
    lab.start();
    const { id } = await fleet.card({ assignee: "coder", gates: ["grep -q 42 result.txt"], review: false });
    await lab.kept(id);

    lab.proxy.restore();
    await lab.eventually(async () => (await fleet.status(id)) === "done");
    expect(await fleet.show(id)).toMatchObject({
      runs: [{ host: "lab", outcome: "completed" }],
      handoffs: [{ summary: "Finished.", artifacts: [{ filename: "result.txt" }] }],
    });
  });

  test("gets the card's model and effort, and only the board's tools when its lane has no toolsets", async () => {
    const proof = join(tempFolder(), "proof");
    const script = inOrder(peer.shell(`touch ${proof}`), finish);
    const stage = await createStage(peer, script, { toolsets: [], roles: ["orchestrator"] });
    const card = { assignee: "coder", model: "special", provider: peer.provider, reasoning_effort: "high" } as const;
    const { id } = await stage.card(card);
    await stage.dispatch();

    expect(await stage.run(id)).toMatchObject({ outcome: "completed", model: expect.stringContaining("special") });
    const [{ body, tools }] = stage.requests();
    expect(body).toMatchObject({ model: "special", reasoning_effort: "high" });
    expect(tools).toContain(peer.boardTool("kanban_create"));
    expect(tools.filter(isOwn)).toEqual([]);
    expect(tools).toContain(peer.boardTool("cronjob_manage"));
    expect(existsSync(proof)).toBe(false);
  });

  test("keeps a toolset's tools, and goes on in the same process when reminded to report", async () => {
    const stage = await createStage(peer, inOrder({ text: "The server said HTTP 429." }, finish), {
      toolsets: ["read"],
    });
    const { id } = await stage.card({ assignee: "coder" });
    await stage.dispatch();

    expect(await stage.run(id)).toMatchObject({
      outcome: "completed",
      turns: 2,
      input_tokens: 3 * USAGE.prompt_tokens,
    });
    expect((await stage.eventKinds(id)).filter((kind) => kind === "spawned")).toHaveLength(1);
    const own = stage.requests()[0].tools.filter(isOwn);
    expect(own.toSorted()).toEqual(peer.readTools);
  });

  test("asks a person before each edit, and never about the board's tools", async () => {
    const script = inOrder(peer.write("allowed.txt", "first"), peer.write("denied.txt", "second"), finish);
    const stage = await createStage(peer, script, { permissions: "ask" });
    const reviewer = await stage.person("reviewer", "reviewer");
    const folder = tempFolder();
    const { id } = await stage.card({ assignee: "coder", workspace_kind: "dir", workspace_path: folder });
    await stage.dispatch();

    const asks = () => stage.owner.call("asks.list", { id });
    for (const name of ["allowed.txt", "denied.txt"]) {
      const ask = await stage.until(async () => (await asks()).find(({ state }) => state === "open"));
      expect(ask.detail).toContain(name);
      expect(existsSync(join(folder, name))).toBe(false);
      await reviewer.call("asks.answer", { id, ask_id: ask.id, allow: name === "allowed.txt" });
    }
    expect((await stage.run(id)).outcome).toBe("completed");
    expect(await asks()).toHaveLength(2);
    expect(readFileSync(join(folder, "allowed.txt"), "utf8")).toBe("first");
    expect(existsSync(join(folder, "denied.txt"))).toBe(false);
  });

  test("does not run a dangerous command when its lane denies", async () => {
    const folder = tempFolder();
    writeFiles(folder, { "build/kept.txt": "" });
    const stage = await createStage(peer, inOrder(peer.shell("rm -rf build"), finish), { permissions: "deny" });
    const { id } = await stage.card({ assignee: "coder", workspace_kind: "dir", workspace_path: folder });
    await stage.dispatch();

    const { outcome, log } = await stage.run(id);
    expect([outcome, log]).toEqual(["completed", expect.stringMatching(/Denied.*rm -rf build/)]);
    expect(existsSync(join(folder, "build/kept.txt"))).toBe(true);
  });

  test("gives its shell one token, which can comment but cannot end the run", async () => {
    const folder = tempFolder();
    const commands = `env > env.txt; muster comment "$MUSTER_CARD" hello; muster complete "$MUSTER_CARD" --summary shell`;
    const stage = await createStage(peer, inOrder(peer.shell(commands), finish));
    const { id } = await stage.card({ assignee: "coder", workspace_kind: "dir", workspace_path: folder });
    await stage.dispatch();

    expect(await stage.run(id)).toMatchObject({ outcome: "completed", summary: "Finished." });
    expect((await stage.show(id)).comments.map(({ body }) => body)).toEqual(["hello"]);
    expect(readFileSync(join(folder, "env.txt"), "utf8").match(/^.*(?=mst_)/gm)).toEqual(["MUSTER_TOKEN="]);
    const fenced = tokensIn(folder);
    expect(tokensIn(stage.home).filter((token) => !fenced.includes(token))).toEqual([]);
  });

  test.each([
    [429, "Slow down. Try again in 1s.", "rate_limited"],
    [401, "That key is not known.", "unauthorized"],
  ])("pauses its lane when the provider answers %i", async (status, error, outcome) => {
    const headers = { "retry-after": "1", "retry-after-ms": "1", "x-should-retry": "false" };
    const stage = await createStage(peer, () => ({ status, error, headers }));
    const { id } = await stage.card({ assignee: "coder" });
    await stage.dispatch();

    expect(await stage.run(id)).toMatchObject({ outcome });
    expect(await stage.status(id)).toBe("ready");
    expect((await stage.owner.call("lanes.list", {}))[0].pause).not.toBeNull();
  });
}
