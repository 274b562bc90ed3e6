import { readdirSync } from "node:fs";
import { request } from "node:http";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { SESSION_COOKIE } from "@/lib/api/http/security";
import { test as base, bearer, CHECKOUT, expect, type Install } from "./support";
import { dumpDatabase } from "./support/database";
import { actionId } from "./support/surfaces";

// With no dispatcher, nothing but the request under test can write.
const test = base.extend({ muster: async ({ install }, use) => use(await install.start("web")) });

/** Unlike fetch, this sends the Host and the path as they are given. */
function send(muster: Install, path: string, headers: Record<string, string>, body?: string) {
  return new Promise<{ status?: number; location?: string; body: string }>((resolve, reject) => {
    const sent = request(muster.url, { path, headers, method: body === undefined ? "GET" : "POST" }, async (answer) =>
      resolve({ status: answer.statusCode, location: answer.headers.location, body: await text(answer) }),
    );
    sent.on("error", reject).end(body);
  });
}

/** The address of every page there is, for the things of a board whose every text says "Confidential". */
async function pagesOfPrivateBoard(muster: Install) {
  const [board, title] = ["private", "Confidential"];
  const { token } = await muster.addPerson("chief", "admin");
  await muster.call("boards.create", { slug: board, description: title });
  await muster.call("lanes.add", { name: "aide", command: "true" });
  await muster.call("forms.add", { name: "ask", board, title });
  const { id } = await muster.addCard({ board, title });
  await muster.call("cards.requestReview", { id, summary: title });
  const job = await muster.call(
    "jobs.create",
    { board, name: title, schedule: "1h", prompt: title, lane: "aide" },
    token,
  );
  const chat = await muster.call("conversations.create", { board, lane: "aide", title }, token);
  const pages = (readdirSync(join(CHECKOUT, "app"), { recursive: true }) as string[])
    .filter((file) => file.endsWith("page.tsx") && !file.startsWith("sign-in"))
    .map((file) =>
      `/${dirname(file)}`
        .replace(/\/(\(.*?\)|\[\[.*?\]\]|\.$)/g, "")
        .replace("[board]", board)
        .replace("[name]", "ask")
        .replace("cards/[id]", `cards/${id}`)
        .replace("jobs/[id]", `jobs/${job.id}`)
        .replace("conversations/[id]", `conversations/${chat.id}`),
    );
  expect(pages.join(), "A new page's parameter needs a value here").not.toContain("[");
  const filtered = ["/runs?board=private", "/insights?board=private", "/search?q=Confidentia", `/review?card=${id}`];
  return { token, pages: [...pages.map((page) => page || "/"), ...filtered] };
}

test("no page shows a board to a stranger, a revoked token, another board's admin or a foreign host", async ({
  muster,
}) => {
  const { token, pages } = await pagesOfPrivateBoard(muster);
  const bound = await muster.call("users.add", { name: "bound", roles: ["admin"], boards: ["default"] });
  const leaver = await muster.addPerson("leaver", "admin");
  await muster.call("users.update", { name: "leaver", disabled: true });
  const before = dumpDatabase(muster).Event;
  let shown = 0;

  for (const path of pages) {
    const own = await send(muster, path, bearer(token));
    expect(own.status, path).toBeLessThan(400);
    if (own.body.includes("Confidential")) shown += 1;
    for (const headers of [{}, bearer(leaver.token), { cookie: `${SESSION_COOKIE}=made-up` }]) {
      const { status, location, body } = await send(muster, path, headers);
      expect([status, location?.split("?")[0], body.includes("Confidential")], path).toEqual([307, "/sign-in", false]);
    }
    const other = await send(muster, path, bearer(bound.token));
    expect([other.status === 500, other.body.includes("Confidential")], path).toEqual([false, false]);
    expect((await send(muster, path, { ...bearer(token), host: "elsewhere.example" })).status, path).toBe(403);
  }
  expect(shown).toBeGreaterThan(10);
  expect(dumpDatabase(muster).Event).toEqual(before);
});

test("another site cannot use a server action, and no address climbs out of the static files", async ({ muster }) => {
  const { token } = await muster.addPerson("chief", "admin");
  const { id } = await muster.addCard({});
  const block = (origin: string) => {
    const headers = { "next-action": actionId("blockCard"), origin, cookie: `${SESSION_COOKIE}=${token}` };
    return send(muster, "/boards/default", headers, JSON.stringify([{ id, reason: origin }]));
  };
  for (const origin of ["https://elsewhere.example", "http://127.0.0.1:1", "null", muster.url]) await block(origin);
  expect(dumpDatabase(muster).Card.map(({ holdReason }) => holdReason)).toEqual([muster.url]);

  for (const start of ["/", "/_next/static/", "/api/v1/", "/sign-in/"]) {
    for (const up of ["../", "..%2f", "%2e%2e/", "..%5c"]) {
      const { status, body } = await send(muster, `${start}${up.repeat(12)}${muster.home.slice(1)}/owner.key`, {});
      expect([status === 200, body.includes(muster.ownerKey)], start + up).toEqual([false, false]);
    }
  }
});

test("a browser that does not say it navigates signs in with one press", async ({ muster, browser }) => {
  const { sign_in_url } = await muster.addPerson("chief", "admin");
  const page = await browser.newPage({ userAgent: "Link preview" });
  await page.goto(sign_in_url);
  await page.reload();
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page.getByLabel("Name")).toHaveValue("chief");
  await page.close();
});

test("a filter that cannot be used is named with its value, and can be cleared", async ({ muster, pageFor }) => {
  const page = await pageFor(await muster.addPerson("viewer", "viewer"));
  for (const [path, says] of [
    ["/runs?outcome=exploded", /"exploded" for outcome, but outcome must be one of: /],
    ["/runs?from=2030-02-30", /"2030-02-30" for from, but from must be a date/],
    ["/runs?before=last", /"last" for before/],
    ["/insights?days=many", /"many" for days/],
    ["/insights?board=nowhere", /There is no board.*nowhere/],
    ["/insights?until=<b>soon", /"<b>soon" for until/],
  ] as const) {
    await page.goto(path);
    await expect(page.getByText(says)).toBeVisible();
  }
  await page.getByRole("link", { name: "Clear the filters" }).click();
  await expect(page).toHaveURL(`${muster.url}/insights`);
});

test("a site that was refused shows the command that allows it, as code", async ({ muster, pageFor }) => {
  const page = await pageFor(await muster.addPerson("chief", "admin"));
  // This install's own address is not on its allow-list.
  const { scan } = await muster.call("docs.scan", { board: "default", url: `${muster.url}/docs/` });
  await muster.call("docs.work", { scan: scan.id });
  await page.goto("/learn");
  await expect(page.locator("code", { hasText: "muster network allow" }).first()).toBeVisible();
  await expect(page.getByRole("main")).not.toContainText("`");
});
