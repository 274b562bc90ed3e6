import type { Command } from "@commander-js/extra-typings";
import type { Output } from "@/lib/api/operations/types";
import { DOC_LIMITS, describeScan, ONE_PAGE } from "@/lib/model/doc-watch";
import { Refusal } from "@/lib/model/errors";
import { plural } from "@/lib/model/format";
import type { ChangeView, ScanView } from "@/lib/model/views/doc-watch";
import { Latch } from "@/lib/platform/system/latch";
import { atLeast, seconds, usageError } from "../../options";
import { group, plain } from "../../plain";
import { guardedVerb, verb, writeVerb } from "../../program";
import type { Session } from "../../session";
import { oneLine, tableOf } from "../../text";

const PROGRESS_MS = 1000;
const QUEUED_NOTE_MS = 10_000;

const formatSites = tableOf<Output<"docs.sites">[number]>("No site is watched. Start with `muster learn docs URL`.", {
  ID: "id",
  SITE: "prefix",
  PAGES: "pages",
  HELD: "held",
  "LATEST SCAN": ({ scan }) => scan && describeScan(scan),
});

const formatHeld = tableOf<ChangeView>("No page waits for a decision.", {
  CARD: "id",
  CHANGE: "kind",
  PAGE: "url",
  TITLE: "title",
});

export const learnVerbs = group("learn", "Watch documentation, and decide on the pages that changed", [
  docsVerb,
  plain("sites", "docs.sites", formatSites, { board: "current" }),
  heldVerbs,
  plain("stop <site>", "docs.stop", ({ prefix }) => `Stopped reading ${prefix}`),
  plain("forget <site>", "docs.forget", ({ prefix }) => `Forgot ${prefix}`),
]);

function docsVerb(learn: Command, session: Session): void {
  writeVerb(learn, "docs", "Read a site, and make a held card of each new, changed or removed page")
    .argument("<url>", "the landing page, a sitemap or a feed")
    .option("--prefix <url>", "read only pages under it (default: the URL's folder)")
    .option("--lane <name>", "who works a card once it is released")
    .option("--max-pages <count>", `the most pages to watch (default: ${DOC_LIMITS.pages})`, atLeast(1))
    .option("--max-time <duration>", "the longest that a scan may take (default: 15m)", seconds)
    .option("--baseline", "store the pages as they are, and make no cards")
    .option("--no-wait", "leave the scan to the server")
    .option("--quiet", "print only what went wrong")
    .action(async (url, { prefix, lane, maxPages, maxTime, baseline, wait, quiet }) => {
      const input = { url, prefix, baseline, assignee: lane, max_pages: maxPages, max_seconds: maxTime };
      const { scan: started } = await session.write("docs.scan", { board: session.board, ...input });
      const scan = wait ? await follow(session, started, quiet === true) : started;
      await session.report(scan, () => describe(scan, quiet === true));
      if (scan.state === "failed") session.fail(new Refusal("unavailable", describeScan(scan)));
    });
}

function heldVerbs(learn: Command, session: Session): void {
  verb(learn, "held", "List the pages whose cards wait for a reviewer")
    .option("--site <id>", "only this site's", atLeast(1))
    .action(async ({ site }) => session.report(await allHeld(session, site), formatHeld));
  decisionVerb(learn, session, "release");
  decisionVerb(learn, session, "dismiss");
}

function decisionVerb(learn: Command, session: Session, decision: "release" | "dismiss"): void {
  const releases = decision === "release";
  const command = guardedVerb(learn, decision, releases ? "Release held cards to a lane" : "Archive held cards")
    .argument("[ids...]", "the cards")
    .option("--all", "every held page on the board")
    .option("--site <id>", "every held page of this site", atLeast(1))
    .option("--reason <text>", "kept as a comment on each");
  if (releases) command.option("--lane <name>", "who works them (default: each card's assignee)");
  command.action(async (named, { all, site, reason, ...rest }) => {
    const whole = all === true || site !== undefined;
    if (whole === named.length > 0)
      throw usageError(`Name cards, or give --all or --site${whole ? ", but not both" : ""}.`);
    const ids = whole ? (await allHeld(session, site)).map(({ id }) => id) : named;
    const assignee = (rest as { lane?: string }).lane;
    for (let start = 0; start < ids.length; start += DOC_LIMITS.decided) {
      const batch = ids.slice(start, start + DOC_LIMITS.decided);
      await session.write("docs.decide", { ids: batch, decision, assignee, reason });
    }
    await session.report({ ids }, () => `${releases ? "Released" : "Dismissed"} ${plural(ids.length, "card")}.`);
  });
}

async function allHeld(session: Session, site?: number): Promise<ChangeView[]> {
  const board = site === undefined ? session.board : session.namedBoard;
  const held: ChangeView[] = [];
  for (;;) {
    const { items } = await session.call("docs.held", { board, site, after: held.at(-1)?.id });
    held.push(...items);
    if (items.length < DOC_LIMITS.decided) return held;
  }
}

async function follow(session: Session, started: ScanView, quiet: boolean): Promise<ScanView> {
  const { clock } = session.io;
  const ref = { scan: started.id };
  const alone = (await session.connection()).url === null;
  const latch = new Latch(clock);
  const began = clock.now().getTime();
  let work: Promise<unknown> | undefined;
  let [said, failure]: [string, unknown] = ["", undefined];
  for (;;) {
    // With no server, nothing else would do it. Asked again, in case the process that had it dies.
    if (alone && !work) {
      const ended = (scan: ScanView): void => {
        work = undefined;
        if (scan.ended_at !== null) latch.raise();
      };
      work = session.call("docs.work", ref).then(ended, (error: unknown) => {
        failure = error;
        latch.raise();
      });
    }
    await latch.wait(PROGRESS_MS);
    if (failure) throw failure;
    const scan = await session.call("docs.progress", ref);
    if (scan.ended_at !== null) return (work ?? Promise.resolve()).then(() => scan);
    const stuck = scan.state === "queued" && clock.now().getTime() - began > QUEUED_NOTE_MS;
    const line = stuck ? "Still waiting: other scans are ahead, or no workers process is up." : describeScan(scan);
    if (!quiet && !session.options.json && line !== said) session.print.note(line);
    said = line;
  }
}

function describe(scan: ScanView, quiet: boolean): string[] {
  const problems = scan.problems.map(({ url, message }) => oneLine(`  ${url}: ${message}`));
  if (scan.state === "failed") return problems.length > 1 ? problems : [];
  // A single page may be all that was wanted, so a quiet scan says that only when the page is new.
  const isCut = scan.bound !== null && (scan.new > 0 || !scan.bound.startsWith(ONE_PAGE));
  if (quiet && scan.failed === 0 && !isCut) return [];
  const unlisted = scan.failed - problems.length;
  const cards = scan.new + scan.changed + scan.removed;
  return [
    describeScan(scan),
    ...problems,
    ...(unlisted > 0 ? [`  and ${unlisted} more`] : []),
    ...(cards > 0 ? [`Held for a reviewer: ${plural(cards, "card")}. See \`muster learn held\`, or /learn.`] : []),
  ];
}
