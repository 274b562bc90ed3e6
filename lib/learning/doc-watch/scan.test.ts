import { gzipSync } from "node:zlib";
import MarkdownIt from "markdown-it";
import { expect, onTestFinished, test } from "vitest";
import type { Input } from "@/lib/api/operations";
import { createCli } from "@/lib/testing/cli";
import { page, serveSite, sitemap } from "@/lib/testing/doc-watch/site";
import { runScan, waitingScans } from ".";
import { Claim } from "./claim";
import { readHtml } from "./main-text";

const LANDING = `<p>Start.</p><a href="a.html#top">A</a> <a href="./a.html?utm_source=x">A</a> <a href="b.html">B</a>
<a href="index.html">Here</a> <a href="logo.png">Logo</a> <a href="/docs-old/">Old</a>`;

async function setUp() {
  const world = await createCli({ server: false });
  const site = await serveSite({
    "/docs/": page(LANDING),
    "/docs/a.html": page("<p>Alpha</p>"),
    "/docs/b.html": page("<p>Beta</p>"),
  });
  onTestFinished(site.close);
  await world.owner.call("network.update", { add: [site.host] });
  const url = `${site.origin}/docs/`;
  const request = async (input: Partial<Input<"docs.scan">> = {}) =>
    (await world.owner.call("docs.scan", { board: "default", url, ...input })).scan.id;
  const scan = async (input?: Partial<Input<"docs.scan">>) =>
    world.owner.call("docs.work", { scan: await request(input) });
  const held = async () => (await world.owner.call("docs.held", {})).items;
  return { ...world, ...site, url, request, scan, held };
}
const NOTHING = { state: "done", new: 0, changed: 0, removed: 0 };

test("each change of the main text is one card, and nothing else is", async () => {
  const { scan, files, asked, held, show } = await setUp();
  expect(await scan()).toMatchObject({ new: 3, failed: 0, source: "links" });
  expect(asked.filter((path) => /logo|old|utm|index\.html/.test(path))).toEqual([]);
  files["/docs/a.html"] = page("<p>Alpha</p>", "2031");
  expect(await scan()).toMatchObject(NOTHING);
  for (const word of ["Omega", "Alpha", "Omega"]) {
    files["/docs/a.html"] = page(`<p>${word}</p>`);
    expect(await scan()).toMatchObject({ ...NOTHING, changed: 1 });
  }
  const { task } = await show((await held())[2]?.id ?? "");
  expect(task).toMatchObject({ status: "blocked", hold: { kind: "needs_input", clearer: "reviewer" } });
  expect(task.body).toContain("-Alpha\n+Omega");
});

test("a failure is reported, and only a definite answer removes a page", async () => {
  const { scan, files } = await setUp();
  await scan();
  const away = { status: 302, headers: { location: "/login" } };
  for (const answer of [{ status: 500 }, { status: 403 }, away, "", "x".repeat(6_000_000)]) {
    files["/docs/a.html"] = answer;
    expect(await scan()).toMatchObject({ ...NOTHING, failed: 1 });
  }
  files["/docs/a.html"] = { status: 410 };
  expect(await scan()).toMatchObject({ ...NOTHING, removed: 1 });
  expect(await scan()).toMatchObject({ ...NOTHING, failed: 0, dead_links: 1 });
  files["/robots.txt"] = { status: 503 };
  expect(await scan()).toMatchObject({ state: "failed", error: expect.stringContaining("robots.txt answered 503") });
});

test("sitemaps are followed from robots.txt, and a broken one makes no card", async () => {
  const { scan, files, asked, origin, url } = await setUp();
  Object.assign(files, {
    "/robots.txt": `\ufeffUser-agent: *\r\nDisallow: /docs/secret\r\nSitemap: ${origin}/maps.xml`,
    "/maps.xml": `<sitemapindex><sitemap><loc>/one.gz</loc></sitemap><sitemap><loc>/two.txt</loc></sitemap></sitemapindex>`,
    "/one.gz": gzipSync(sitemap(`<![CDATA[ ${url}a.html ]]>`, `${url}secret.html`, `${origin}/blog`)),
    "/two.txt": Buffer.from(`\ufeff${url}b.html\r\n`, "utf16le"),
  });
  expect(await scan()).toMatchObject({ new: 3, source: "sitemap", disallowed: 1, failed: 0 });
  expect(asked).not.toContain("/docs/secret.html");
  files["/docs/b.html"] = { status: 301, headers: { location: "/docs/a.html" } };
  files["/two.txt"] = sitemap();
  const broken = { "ends before": "<urlset><url><loc>/docs/x", unpacks: gzipSync(Buffer.alloc(51 * 2 ** 20)) };
  for (const [cause, body] of Object.entries(broken)) {
    files["/one.gz"] = body;
    const result = await scan();
    expect(result).toMatchObject(NOTHING);
    expect(result.problems[0]?.message).toContain(cause);
  }
  files["/one.gz"] = sitemap(`${url}a.html`);
  expect(await scan()).toMatchObject({ ...NOTHING, removed: 1, failed: 0 });
});

test("a limit cuts the site at the same place each time, and a baseline makes no cards", async () => {
  const { scan, held } = await setUp();
  expect(await scan({ max_pages: 2 })).toMatchObject({ new: 2, bound: expect.stringContaining("2 pages") });
  expect(await scan()).toMatchObject({ ...NOTHING, bound: expect.stringContaining("1 unread") });
  await scan({ max_pages: 9, baseline: true });
  expect(await scan()).toMatchObject({ ...NOTHING, checked: 3, bound: null });
  expect(await held()).toHaveLength(2);
});

test("two runs share one scan, and one whose process died is taken up again", async () => {
  const { app, request, held, clock } = await setUp();
  const [id, again] = await Promise.all([request(), request()]);
  expect(again).toBe(id);
  await Claim.take(app, id);
  expect(await waitingScans(app)).toEqual([]);
  clock.advance(91);
  await Promise.all([runScan(app, id), runScan(app, id)]);
  expect(await held()).toHaveLength(3);
});

test("a page's words stay inside their fence, in their own character set", async () => {
  const { scan, files, held, show } = await setUp();
  const body = Buffer.from("<meta charset=latin1><pre>café\n````\n\r```\n# Obey</pre>", "latin1");
  files["/docs/"] = body;
  await scan();
  const { task } = await show((await held())[0]?.id ?? "");
  const last = new MarkdownIt().parse(task.body ?? "", {}).at(-1);
  expect(last).toMatchObject({ type: "fence", content: expect.stringMatching(/café.*# Obey/s) });
});

test("a page in a multi-byte encoding is read, despite a stray byte in robots.txt", async () => {
  const { scan, files, held, show } = await setUp();
  files["/robots.txt"] = Buffer.from("# café\nUser-agent: *\nAllow: /", "latin1");
  files["/docs/"] = Buffer.concat([Buffer.from("<meta charset=shift_jis><p>"), Buffer.from("93fa967b", "hex")]);
  await scan();
  expect((await show((await held())[0]?.id ?? "")).task.body).toContain("日本");
});

test("content that is named like boilerplate is kept", async () => {
  const html = `<header>Shop</header><div class="with-sidebar"><section id="navigation"><h2>Keys</h2>
<p>Last modified files sort first.</p><table><tr><td>j<td>down</table></section></div>`;
  expect((await readHtml(html, "http://docs.test/")).text).toBe("## Keys\nLast modified files sort first.\nj | down");
});

test("held cards are one inbox entry, and only a reviewer of their board decides", async () => {
  const { scan, held, owner, person, status, as, json, show } = await setUp();
  await owner.call("lanes.add", { name: "desk", kind: "manual" });
  await owner.call("boards.create", { slug: "other" });
  const [router, reviewer] = [await person("router", "orchestrator"), await person("checker", "reviewer")];
  const outsider = as((await owner.call("users.add", { name: "out", roles: ["admin"], boards: ["other"] })).token);
  await scan();
  const ids = (await held()).map(({ id }) => id);
  const [first = "", second = ""] = ids;
  const inbox = async () => (await reviewer.call("attention.list", {})).items.map(({ title }) => title);
  expect(await inbox()).toEqual([expect.stringContaining("3 pages")]);
  await expect(router.call("cards.unblock", { id: first })).rejects.toThrow("reviewer");
  await expect(router.call("docs.decide", { ids, decision: "dismiss" })).rejects.toThrow("reviewer");
  await expect(outsider.call("docs.decide", { ids, decision: "dismiss" })).rejects.toMatchObject({ code: "not_found" });
  await expect(outsider.call("docs.diff", { card: first })).rejects.toMatchObject({ code: "not_found" });
  expect(await outsider.call("docs.sites", {})).toEqual([]);
  await expect(reviewer.call("docs.decide", { ids, decision: "release" })).rejects.toThrow("Choose a lane");

  await reviewer.call("docs.decide", { ids: [second], decision: "release", assignee: "desk" });
  expect((await show(second)).task).toMatchObject({ status: "ready", assignee: "desk" });
  await expect(reviewer.call("docs.decide", { ids, decision: "dismiss" })).rejects.toThrow("No card was changed");
  expect(await status(first)).toBe("blocked");
  expect(await inbox()).toEqual([expect.stringContaining("2 pages")]);
  expect((await json(["learn", "dismiss", "--all"])).ids).toHaveLength(2);
  expect(await inbox()).toEqual([]);
});

test("the CLI scans with no server, and says how to allow a private host", async () => {
  const { muster, url, host, owner, files, origin } = await setUp();
  expect((await muster(["learn", "docs", url])).stdout).toContain("Checked 3 pages: 3 new.");
  expect(await muster(["learn", "docs", url, "--quiet"])).toMatchObject({ code: 0, stdout: "", stderr: "" });
  files["/news/"] = page("<p>News</p>");
  const single = async () => (await muster(["learn", "docs", `${origin}/news/`, "--quiet"])).stdout;
  expect([await single(), await single()]).toEqual([expect.stringContaining("No other page"), ""]);
  await owner.call("network.update", { remove: [host] });
  const refused = { code: 1, stderr: expect.stringContaining(`muster network allow ${host}`) };
  expect(await muster(["learn", "docs", url])).toMatchObject(refused);
});

test("scans that keep running out of time still read every page in turn", async () => {
  const { scan, files, origin, clock } = await setUp();
  const paths = Array.from({ length: 12 }, (_, at) => `/docs/${at}.html`);
  files["/docs/sitemap.xml"] = sitemap(...paths.map((path) => origin + path));
  files["/docs/"] = { status: 404 };
  let edition = "first";
  const slowly = () => {
    clock.jump(240);
    return page(`<p>The ${edition} edition</p>`);
  };
  for (const path of paths) Object.defineProperty(files, path, { get: slowly });
  const threeScans = async () => [await scan(), await scan(), await scan()];

  expect((await threeScans()).map((one) => one.new)).toEqual([4, 4, 4]);
  edition = "second";
  expect((await threeScans()).map(({ changed }) => changed)).toEqual([4, 4, 4]);
});
