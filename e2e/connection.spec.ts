import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { expect, test } from "./support";

test("a page whose link falls silent says so, and catches up on all that it missed", async ({ muster, pageFor }) => {
  const first = await muster.addCard({ title: "Before the cut" });
  const sockets = new Set<Socket>();
  let cut = false;
  const relay = createServer((near) => {
    sockets.add(near.on("error", () => {}));
    if (cut) return;
    const far = connect(Number(new URL(muster.url).port), "127.0.0.1").on("error", () => {});
    sockets.add(far);
    near.on("data", (bytes) => cut || far.write(bytes));
    far.on("data", (bytes) => cut || near.write(bytes));
  }).listen(0, "127.0.0.1");
  await once(relay, "listening");
  const page = await pageFor(await muster.addPerson("viewer", "viewer"));
  await page.clock.install();
  const streaming = page.waitForResponse("**/events/stream*");
  await page.goto(`http://127.0.0.1:${(relay.address() as AddressInfo).port}/boards/default`);
  await streaming;

  cut = true;
  await muster.call("cards.block", { id: first.id, reason: "Asked during the cut" });
  await muster.addCard({ title: "Made during the cut" });
  await page.clock.fastForward(30_000);
  await expect(page.getByText("The connection to Muster is lost")).toBeVisible();
  await expect(page.getByText("Made during the cut")).toHaveCount(0);
  cut = false;
  for (const socket of sockets) socket.destroy();

  await expect(page.getByRole("region", { name: "Ready", exact: true })).toContainText("Made during the cut");
  await expect(page.getByRole("region", { name: "Blocked", exact: true })).toContainText("Asked during the cut");
  await expect(page.getByText("The connection to Muster is lost")).toHaveCount(0);
  relay.close();
  for (const socket of sockets) socket.destroy();
});
