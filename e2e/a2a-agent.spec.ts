import { connectA2a, DIALECTS, next, rest } from "@/lib/testing/a2a/clients";
import { PAINTER } from "@/lib/testing/a2a/painter";
import { expect, test } from "./support";

for (const dialect of DIALECTS) {
  test(`a v${dialect} client finds Muster by the address in Settings, and gets work done`, async ({
    muster,
    pageFor,
  }) => {
    await muster.call("lanes.add", { name: "painter", command: PAINTER });
    const peer = await muster.addPerson("peer", "member");
    const page = await pageFor(peer);
    await page.goto("/settings");
    const addresses = page.getByRole("region", { name: "Connect an agent" });
    await expect(addresses).toContainText(`${muster.url}/api/a2a`);
    await expect(addresses).toContainText(`${muster.url}/.well-known/agent-card.json`);
    const client = await connectA2a(dialect, muster.url, peer.token, "?assignee=painter");
    const file = { filename: "plan.txt", raw: Buffer.from("Two coats").toString("base64") };

    const asked = (await rest(client.stream([{ text: "Paint the shed" }, file]))).at(-1);
    expect(asked).toMatchObject({ state: "input-required", words: "Which colour?" });
    const done = await client.send("Green", { taskId: asked?.id, wait: true });

    expect(done).toMatchObject({ state: "completed", parts: [{ text: "Painted" }, { ...file, filename: "shed.txt" }] });
    await page.goto(String(done.metadata?.url));
    await expect(page.getByRole("heading", { name: "Paint the shed" })).toBeVisible();
  });
}

test("a stream does not hold up a restart, and its task is there afterwards", async ({ muster }) => {
  const { token } = await muster.addPerson("peer", "member");
  const updates = (await connectA2a("1.0", muster.url, token)).stream("Slow", { messageId: "m" });
  const { id } = await next(updates);

  const [unheard] = await Promise.all([rest(updates), muster.stop()]);
  await muster.start();

  expect(unheard).toEqual([]);
  const again = (await connectA2a("1.0", muster.url, token)).stream("Slow", { messageId: "m" });
  expect(await next(again)).toMatchObject({ id, state: "submitted" });
  await muster.call("cards.complete", { id, summary: "Done" });
  expect(await rest(again)).toMatchObject([{ parts: [{ text: "Done" }] }, { state: "completed" }]);
});
