import { createWriteStream, mkdirSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { expect, test } from "vitest";
import { sampleJobOf } from "@/lib/model/sample";
import { createCli } from "@/lib/testing/cli";
import { tempFolder } from "@/lib/testing/world";

async function createSample() {
  const cli = await createCli();
  const { owner, show } = cli;
  await owner.call("sample.add", {});
  const cards = await owner.call("cards.list", { board: "sample" });
  // Its gate needs a runner, so it is tried end to end.
  await owner.call("cards.archive", { id: cards.find((card) => sampleJobOf(card) === "fixShipping").id });
  const download = async (id: number) => (await owner.download("attachments.download", { attachment_id: id })).content;

  async function work(id: string) {
    const inputs = tempFolder();
    for (const source of [id, ...(await show(id)).parents]) {
      mkdirSync(join(inputs, source));
      for (const file of (await show(source)).attachments) {
        await pipeline(await download(file.id), createWriteStream(join(inputs, source, file.filename)));
      }
    }
    const { token } = await cli.claim(id);
    const env = { MUSTER_TOKEN: token, MUSTER_CARD: id, MUSTER_WORKSPACE: tempFolder(), MUSTER_INPUTS: inputs };
    expect(await cli.muster(["sample", "work", "--pace", "0"], { env })).toMatchObject({ code: 0, stderr: "" });
  }

  return {
    ...cli,
    idOf: (job: string) => cards.find((card) => sampleJobOf(card) === job).id,
    file: async (id: string, name: string) =>
      text(await download((await show(id)).attachments.findLast((file) => file.filename === name).id)),
    async workAll() {
      for (;;) {
        const [next] = await owner.call("cards.list", { board: "sample", status: "ready" });
        if (!next) return;
        await work(next.id);
      }
    },
  };
}

test("the sample's cards work on their input, and heed the people who answer and review them", async () => {
  const { owner, show, status, person, idOf, file, workAll } = await createSample();
  const [clean, large, report] = ["cleanOrders", "largeOrders", "writeReport"].map(idOf);
  for (const card of await owner.call("cards.list", { board: "sample" })) expect(card.skills).toEqual([]);
  await owner.call("cards.edit", { id: clean, title: "Look over the export" });
  await workAll();
  expect([await status(large), await status(report)]).toEqual(["blocked", "review"]);

  const raw = (await file(clean, "orders.csv")).trim().split("\n").slice(1);
  const orders = [...new Set(raw)].map((line) => line.split(",")).filter((cells) => cells[5] !== "");
  expect(orders.length).toBeLessThan(raw.length);
  const revenue = orders.reduce((sum, cells) => sum + (cells[6] === "paid" ? Number(cells[5]) : 0), 0);
  expect(await file(report, "report.md")).toContain(`**$${revenue.toLocaleString("en")}**`);
  expect(await file(report, "report.md")).not.toContain("Top 3 products");

  const reviewer = await person("reviewer", "reviewer");
  await reviewer.call("cards.requestChanges", { id: report, reason: "add the top 3 products" });
  await owner.call("cards.unblock", { id: large, reason: "whatever you think" });
  await workAll();
  expect(await file(report, "report.md")).toMatch(/## Top 3 products\n\n(\|.*\n){5}$/);
  expect((await show(large)).task.hold?.reason).toMatch(/found no amount/);

  await reviewer.call("cards.approve", { id: report });
  await owner.call("cards.unblock", { id: large, reason: "Above $1,000, please" });
  await owner.call("cards.promote", { id: idOf("refundRates") });
  await workAll();
  const above = orders.filter((cells) => Number(cells[5]) > 1000).length;
  expect((await show(large)).handoffs[0].metadata).toEqual({ threshold: 1000, orders: above });
  expect((await show(idOf("refundRates"))).latest_summary).toMatch(/^Office chair is refunded most/);
  expect((await owner.call("boards.show", { board: "sample" })).counts).toEqual({
    archived: 1,
    done: 8,
    scheduled: 1,
    todo: 1,
  });
  const done = await owner.call("cards.list", { board: "sample", status: "done" });
  for (const card of done) expect((await show(card.id)).handoffs.at(-1).artifacts).toHaveLength(1);
});
