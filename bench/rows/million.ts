import { idOf } from "@/bench/boards/plan";
import { signIn, timeGet } from "@/bench/http";
import { cards, type Finding } from "@/bench/report";
import { inTurn, median } from "@/bench/sampling";
import type { Stage } from "@/bench/stage";
import { untilQuiet } from "@/bench/usage";
import type { Install } from "@/e2e/support/install";
import { openApp } from "@/lib/api/operations";
import { indexBatch } from "@/lib/cards/search";

const [SMALL, LARGE] = [10_000, 1_000_000];
const IN_REVIEW = 200;

/** Each with a text that its answer must hold, so that an empty page cannot pass. */
const READS = [
  { name: "Board", page: "/boards/default", api: "/boards/default/snapshot", holds: "Proposal " },
  {
    name: "Card",
    page: `/boards/default/cards/${idOf(5009)}`,
    api: `/boards/default/cards/${idOf(5009)}`,
    holds: idOf(5008),
  },
  { name: "Review queue", page: "/review", api: "/review", holds: "Proposal 0" },
  { name: "Run history", page: "/runs", api: "/runs", holds: `Proposal ${IN_REVIEW - 1}` },
  { name: "Search for one word", page: "/search?q=invoice", api: "/search?query=invoice", holds: "t_" },
  {
    name: "Search for three words",
    page: "/search?q=refund+supplier+payroll",
    api: "/search?query=refund+supplier+payroll",
    holds: "t_",
  },
];

export async function million(stage: Stage): Promise<Finding[]> {
  const servers = [await serve(stage, LARGE), await serve(stage, SMALL)];
  const findings: Finding[] = [];
  for (const { name, page, api, holds } of READS) {
    for (const [what, path] of Object.entries({ page, JSON: `/api/v1${api}` })) {
      const subjects = servers.map(
        ({ url, token }) =>
          async () =>
            (await timeGet(url + path, holds, token)).ms,
      );
      const [large = 0, small = 0] = (await inTurn(subjects, { rounds: 31, warmUps: 10 })).map(median);
      findings.push({
        measure: `${name} at ${cards(LARGE)}: ${what}`,
        unit: "ms",
        muster: large,
        against: { name: cards(SMALL), value: small },
        target: { within: 2 },
      });
    }
  }
  return findings;
}

/** Without the workers process, which would spend minutes on its first backup of the large board. */
async function serve(stage: Stage, size: number): Promise<{ url: string; token: string }> {
  const muster = await (await stage.muster(size)).start("web");
  await fillReviewQueue(muster);
  await untilQuiet(muster);
  return { url: muster.url, token: await signIn(muster) };
}

/** The generated boards have no card in review. Every fourth of these holds up a child. */
async function fillReviewQueue(muster: Install): Promise<void> {
  for (let number = 0; number < IN_REVIEW; number++) {
    const { id } = await muster.addCard({ title: `Proposal ${number}`, assignee: "writer" });
    if (number % 4 === 0) await muster.addCard({ assignee: "coder", parents: [id] });
    await muster.call("cards.claim", { id });
    await muster.call("cards.requestReview", { id, summary: "Ready to be read" });
  }
  await indexQueued(muster);
}

/** The work of the absent indexer. */
async function indexQueued(muster: Install): Promise<void> {
  const app = openApp({ name: "bench", env: muster.env });
  while (await indexBatch(app));
  await app.database.close();
}
