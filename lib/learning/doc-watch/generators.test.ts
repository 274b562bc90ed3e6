import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { describeScan } from "@/lib/model/doc-watch";
import { page, serveSite, sitemap } from "@/lib/testing/doc-watch/site";
import { refused } from "@/lib/testing/refusals";
import { createWorld } from "@/lib/testing/world";

const ROOT = "/en/latest/";
const NAMES = ["", "a.html", "b.html", "guide/", "guide/c.html"];
const links = (...names: string[]) => names.map((name) => `<a href="${name}">${name}</a>`).join(" ");

/** Five pages that links lead to, and an orphan. */
async function setUp() {
  const world = createWorld();
  const site = await serveSite({
    [ROOT]: page(`<p>Top</p>${links("a.html", "b.html", "guide/")}`),
    [`${ROOT}guide/`]: page(`<p>Guide</p>${links("c.html")}`),
    ...Object.fromEntries(
      ["a.html", "b.html", "guide/c.html", "orphan.html"].map((name) => [ROOT + name, page(`<p>About ${name}</p>`)]),
    ),
  });
  onTestFinished(site.close);
  await world.owner.call("network.update", { add: [site.host] });
  const scan = async (path = ROOT, max_pages?: number) => {
    const started = await world.owner.call("docs.scan", { board: "default", url: site.origin + path, max_pages });
    return world.owner.call("docs.work", { scan: started.scan.id });
  };
  const held = async () => (await world.owner.call("docs.held", {})).items;
  return { ...world, ...site, scan, held };
}

const all = (base: string) => sitemap(...[...NAMES, "orphan.html"].map((name) => base + name));
const versions = (origin: string) => ({
  "/robots.txt": `User-agent: *\nSitemap: ${origin}/sitemap.xml`,
  "/sitemap.xml": `<!-- One entry for each version. -->\n${sitemap(origin + ROOT, `${origin}/en/stable/`)}`,
});
const rss = (base: string) => `<rss><channel><link>${base}</link>
<item><link>${base}orphan.html</link><description><![CDATA[<body>Hello</body>]]></description></item></channel></rss>`;
const atom = (base: string) => `<feed xmlns="http://www.w3.org/2005/Atom"><link href="${base}x.atom" rel="self"/>
<entry><link rel="edit" href="${base}edit"/><link href="${base}orphan.html"/></entry></feed>`;
const own = (text: string) => ({ [`${ROOT}sitemap.xml`]: text });

test.each<[string, (origin: string) => Record<string, string | Buffer>, number, string?]>([
  ["Read the Docs", versions, 5],
  ["Read the Docs, given its sitemap", versions, 5, "/sitemap.xml"],
  ["MkDocs on Read the Docs", (origin) => ({ ...versions(origin), ...own(all(origin + ROOT)) }), 6],
  ["MkDocs, packed", (origin) => ({ [`${ROOT}sitemap.xml.gz`]: gzipSync(all(origin + ROOT)) }), 6],
  ["MkDocs with no site_url", () => own(sitemap()), 5],
  ["an older MkDocs with no site_url", () => own(sitemap("None", "None")), 5],
  ["Sphinx, with a language that the site lacks", (origin) => own(all(`${origin}${ROOT}en/`)), 5],
  ["Docusaurus, with its placeholder address", () => own(all(`https://site.example${ROOT}`)), 6],
  ["RSS", (origin) => ({ [`${ROOT}rss.xml`]: rss(origin + ROOT) }), 6, `${ROOT}rss.xml`],
  ["Atom", (origin) => ({ [`${ROOT}news.atom`]: atom(origin + ROOT) }), 6, `${ROOT}news.atom`],
])("the whole site is found: %s", async (_, filesAt, pages, path) => {
  const { scan, files, origin } = await setUp();
  Object.assign(files, filesAt(origin));
  if (path === "/sitemap.xml") files["/en/stable/"] = { status: 302, headers: { location: ROOT } };
  expect(await scan(path)).toMatchObject({ state: "done", new: pages, failed: 0, bound: null });
});

test("a scan that may have found only part of a site says so", async () => {
  const { scan, files, origin } = await setUp();
  files["/docs/intro"] = page(`<p>Intro</p>${links("/docs/setup")}`);
  for (const _ of ["first", "second"])
    expect(describeScan(await scan("/docs/intro"))).toContain(`No other page was found under ${origin}/docs/intro/`);
  Object.assign(files, own(sitemap(origin + ROOT, `${origin}${ROOT}lost.html`, `${origin}${ROOT}gone.html`)));
  expect(describeScan(await scan())).toContain("2 could not be read");
});

test("links that repeat a page make no cards, and linked pages leave room for those of the sitemap", async () => {
  const { scan, files, origin } = await setUp();
  const front = page(`<p>Top</p>${links("?tab=2", "lost/", "a.html", "b.html", "guide/")}`);
  for (const name of ["", "?tab=2", "lost/", "lost/lost/"]) files[ROOT + name] = front;
  Object.assign(files, own(sitemap(origin + ROOT)));
  expect(await scan(ROOT, 5)).toMatchObject({ new: 5, checked: 5, failed: 0 });

  Object.assign(files, own(sitemap(origin + ROOT, `${origin}${ROOT}orphan.html`)));
  expect(await scan()).toMatchObject({ new: 1 });
});

test("a page has one held card, which leaves out nothing that is undecided, and a stale decision is refused", async () => {
  const { scan, files, held, owner, person, show } = await setUp();
  const reviewer = await person("checker", "reviewer");
  const lines = ["Start", "one", "two", "three", "four", "five"];
  const edit = async (from: string, to: string) => {
    lines[lines.indexOf(from)] = to;
    files[`${ROOT}a.html`] = page(lines.map((line) => `<p>${line}</p>`).join(""));
    await scan();
    const [card, ...stale] = (await held()).filter(({ url }) => url.endsWith("a.html"));
    expect(stale).toEqual([]);
    return { id: card?.id ?? "", body: (await show(card?.id ?? "")).task.body };
  };
  const first = await edit("Start", "Top");
  await edit("five", "5");
  const third = await edit("four", "4");
  expect(third.body).toContain(" Top\n one\n two\n three\n-four\n+4\n 5");
  await refused(reviewer.call("docs.decide", { ids: [first.id], decision: "dismiss" }), "conflict", third.id);

  await reviewer.call("docs.decide", { ids: [third.id], decision: "dismiss" });
  await edit("Top", "Head");
  const last = await edit("5", "V");
  expect(last.body).toMatch(/-5\n\+V.*-Top\n\+Head/s);

  await owner.call("lanes.add", { name: "desk", kind: "manual" });
  await owner.call("cards.assign", { id: last.id, assignee: "desk" });
  const release = { ids: [last.id], decision: "release" as const, seen: { assignees: { [last.id]: "other" } } };
  await refused(reviewer.call("docs.decide", release), "conflict", 'is now for "desk"');
});
