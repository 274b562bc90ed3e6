import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { stageCard } from "@/lib/testing/runner/a2a/peer-fleet";
import { tempFolder } from "@/lib/testing/world";
import { peerFile } from "./support/peers";

const SCRIPT = fileURLToPath(new URL("support/a2a_lane_peer.py", import.meta.url));

async function startPython(args: string[]) {
  const child = spawn(peerFile("a2a-python", "bin/python"), [SCRIPT, ...args], {
    env: { HOME: tempFolder() },
    stdio: ["pipe", "pipe", "inherit"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const nextLine = async (): Promise<string> => (await lines.next()).value ?? expect.fail("The peer has exited");
  return { url: `http://127.0.0.1:${await nextLine()}`, nextLine, release: () => child.stdin.write("\n") };
}

describe.each([
  ["1.0", "JSONRPC", "stream"],
  ["1.0", "JSONRPC", "poll"],
  ["1.0", "HTTP+JSON", "stream"],
  ["0.3", "JSONRPC", "stream"],
  ["0.3", "JSONRPC", "poll"],
])("a Python peer on v%s over %s, followed by %s", (...args) => {
  test("keeps one task through a restart and a question, and a cancel reaches it", async () => {
    const peer = await startPython(args);
    const card = { body: "Take your time", gates: ["grep -q bolts,2 count.csv"] };
    const stage = await stageCard(peer.url, { card });
    await stage.attach("stock.txt", "bolts nuts bolts");
    const { readings } = await stage.owner.call("reports.probe", { board: "default" });
    expect(readings["peer:peer"].state).toBe(`up, on A2A v${args[0]}`);

    const first = await stage.dispatch();
    await stage.stored("working");
    await first.stop();
    await stage.dispatch();
    await stage.stored("working", 2);
    peer.release();
    expect(await stage.polling(stage.run(2))).toMatchObject({ summary: "The peer asks: Which item?" });

    await stage.owner.call("cards.unblock", { id: stage.id, reason: "bolts" });
    const run = await stage.polling(stage.run(3));
    expect(run).toMatchObject({ outcome: "completed", summary: "2 bolts" });
    expect(String((await stage.attachments())["count.csv"])).toBe("bolts,2\n");
    expect(run.log).toContain((await peer.nextLine()).replace("started", "Answered the task"));

    const { id } = await stage.card({ assignee: "peer", body: "Take your time" });
    const started = await peer.nextLine();
    await stage.owner.call("cards.archive", { id });
    expect(await peer.nextLine()).toBe(started.replace("started", "cancelled"));
  });
});
