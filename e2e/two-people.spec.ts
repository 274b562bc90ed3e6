// Two people and real workers act on the same cards, while one person's live stream is cut and then restored.
import { once } from "node:events";
import { createServer, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { Page } from "@playwright/test";
import { expect, test } from "./support";

const ASKER = `if [ -e asked ]; then question="May I delete the data?"; else question="May I use staging?"; fi
touch asked; muster block "$question" --kind needs_input`;
const MAKER = `muster complete --summary "It is ready."`;

/** Passes everything on to Muster, except for the live stream while that is cut. */
async function startRelay(target: string) {
  const streams = new Set<ServerResponse>();
  let isCut = false;
  const server = createServer((near, answer) => {
    const { method, headers, url = "" } = near;
    if (url.includes("/events/stream")) {
      if (isCut) return void answer.destroy();
      streams.add(answer);
    }
    const far = request(target + url, { method, headers }, (response) => {
      answer.writeHead(response.statusCode ?? 502, response.headers).flushHeaders();
      response.pipe(answer);
    });
    near.pipe(far.on("error", () => answer.destroy()));
    answer.on("close", () => far.destroy());
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    cut() {
      isCut = true;
      for (const stream of streams) stream.destroy();
    },
    restore() {
      isCut = false;
    },
    stop: () => server.close().closeAllConnections(),
  };
}

const button = (page: Pick<Page, "getByRole">, name: string) => page.getByRole("button", { name, exact: true });
const confirm = (page: Page, name: string) => button(page.getByRole("dialog"), name).click();
const refusal = (page: Page) => page.locator("form").getByRole("alert");
const lost = (page: Page) => page.getByText("The connection to Muster is lost");

test("nothing is applied to what its sender did not see, while the stream is cut or after it is back", async ({
  muster,
  pageFor,
}) => {
  for (const [name, command] of Object.entries({ asker: ASKER, maker: MAKER, slow: "exec sleep 600" }))
    await muster.call("lanes.add", { name, command });
  const task = async (id: string) => (await muster.show(id)).task;
  const reaches = (id: string, state: object) => expect.poll(() => task(id)).toMatchObject(state);
  // The inbox opens its oldest entry, so the question must come first.
  const asking = (await muster.addCard({ title: "Migrate", assignee: "asker" })).id;
  await reaches(asking, { hold: { reason: "May I use staging?" } });
  const reviewed = (await muster.addCard({ title: "Report", assignee: "maker", review: true })).id;
  const running = (await muster.addCard({ title: "Crawl", assignee: "slow" })).id;
  await reaches(reviewed, { status: "review" });
  await reaches(running, { status: "running" });
  const firstRun = (await task(running)).current_run_id;

  const relay = await startRelay(muster.url);
  const min = await pageFor(await muster.addPerson("min", "admin"));
  const inbox = await pageFor(await muster.addPerson("young", "admin"), {
    baseURL: relay.url,
    viewport: { width: 390, height: 844 },
  });
  const [review, card] = [await inbox.context().newPage(), await inbox.context().newPage()];
  const [answer, send] = [inbox.getByLabel("Your answer"), button(inbox, "Answer and resume")];

  await test.step("Young begins three things, and loses the stream", async () => {
    await inbox.goto("/inbox");
    await expect(send).toBeEnabled();
    await answer.fill("Yes, go ahead");
    await review.goto(`/review?card=${reviewed}`);
    await expect(button(review, "Approve")).toBeEnabled();
    await card.goto(`/boards/default/cards/${running}`);
    await button(card, `Stop run ${firstRun}`).click();
    await card.getByLabel("Reason").fill("It is stuck");
    relay.cut();
    for (const page of [inbox, review, card]) await expect(lost(page)).toBeVisible();
  });

  await test.step("Min does each first, and the workers go on", async () => {
    await min.goto(`/boards/default/cards/${asking}`);
    await button(min, "Unblock").click();
    await min.getByRole("textbox", { name: "Answer" }).fill("Staging is fine");
    await confirm(min, "Unblock");
    await reaches(asking, { hold: { reason: "May I delete the data?" } });
    await min.goto(`/review?card=${reviewed}`);
    await button(min, "Request changes").click();
    await min.getByRole("dialog").getByRole("textbox").fill("Once more");
    await confirm(min, "Request changes");
    await reaches(reviewed, { status: "review", review_rounds: 1 });
    await min.goto(`/boards/default/cards/${running}`);
    await button(min, `Reclaim run ${firstRun}`).click();
    await confirm(min, "Reclaim");
    await expect.poll(async () => (await task(running)).current_run_id).toBeGreaterThan(firstRun);
  });
  const secondRun = (await task(running)).current_run_id;

  await test.step("with the stream cut, Young's approval and stop are refused", async () => {
    await button(review, "Approve").click();
    await expect(review.getByText("There is a newer hand-off. Look at it before you decide.")).toBeVisible();
    await confirm(card, "Stop");
    await expect(refusal(card)).toContainText(`run ${secondRun} has begun`);
    await expect(card.getByLabel("Reason")).toHaveValue("It is stuck");
  });

  await test.step("with the stream back, the answer that was typed before is refused too", async () => {
    await expect(inbox.getByText("May I use staging?")).toBeVisible();
    relay.restore();
    await expect(lost(inbox)).toHaveCount(0);
    await expect(inbox.getByText("May I delete the data?")).toBeVisible();
    await send.click();
    await expect(refusal(inbox)).toContainText('now waits on "May I delete the data?"');
    await expect(answer).toHaveValue("Yes, go ahead");
  });

  const byYoung = async () =>
    (await Promise.all([asking, reviewed, running].map((id) => muster.show(id))))
      .flatMap(({ events }) => events)
      .filter(({ actor }) => actor === "young")
      .map(({ kind }) => kind);
  expect(await byYoung()).toEqual([]);

  await test.step("having seen what is there now, Young can act on it", async () => {
    await answer.fill("No, keep it");
    await send.click();
    await button(review, "Show the new hand-off").click();
    await button(review, "Approve").click();
    await confirm(card, "Stop");
    await reaches(reviewed, { status: "done" });
    await reaches(running, { status: "blocked", hold: { reason: `Run ${secondRun} was stopped: It is stuck` } });
    const { comments } = await muster.show(asking);
    expect(comments.filter(({ author }) => author === "young").map(({ body }) => body)).toEqual(["No, keep it"]);
    expect(await byYoung()).toEqual(expect.arrayContaining(["unblocked", "approved", "blocked"]));
  });
  relay.stop();
});
