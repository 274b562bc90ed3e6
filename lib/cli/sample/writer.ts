import { firstLine, plural } from "@/lib/model/format";
import type { Totals } from "./analyst";
import { type Bench, type Finished, markdownTable, money, percent } from "./job";

const BREAKDOWNS = ["region", "product", "month"] as const;
type Breakdown = (typeof BREAKDOWNS)[number];

export async function writeReport(bench: Bench): Promise<Finished> {
  const totals = JSON.parse(bench.read("totals.json")) as Totals;
  await bench.step("Read the totals that the analyst handed on");
  const latest = bench.feedback.at(-1);
  if (latest) await bench.step(`Revising for: ${firstLine(latest, 120)}`);

  const outline = outlineFor(bench.feedback);
  const [leader = "", leaderRevenue = 0] = totals.region[0] ?? [];
  const parts = [
    `# Sales report, ${totals.from} to ${totals.to}`,
    `Revenue was **${money(totals.revenue)}** from ${plural(totals.orders, "paid order")}, or ` +
      `${money(totals.revenue / totals.orders)} an order. ${leader} brought in ${percent(leaderRevenue, totals.revenue)} of it.`,
  ];
  for (const [breakdown, top] of outline) {
    await bench.step(`Writing the table of revenue by ${breakdown}`);
    parts.push(renderTable(totals, breakdown, top));
  }
  await bench.step("Saving report.md");

  const tables = new Intl.ListFormat("en-GB").format(outline.keys());
  const summary = latest
    ? `Revised after "${firstLine(latest, 200)}". The report now shows revenue by ${tables}. ` +
      'This writer is a script: it understands "region", "product", "month" and "top N", and otherwise adds every table.'
    : `Drafted the report: ${money(totals.revenue)} in revenue, with a table by ${tables}.`;
  return { summary, metadata: { draft: bench.feedback.length + 1 }, files: { "report.md": `${parts.join("\n\n")}\n` } };
}

export async function draftNote(bench: Bench): Promise<Finished> {
  const [heading = "", lead = ""] = bench.read("report.md").split("\n\n");
  await bench.step("Read the approved report");
  await bench.step("Drafting the note");
  const note = `Hello all,\n\nThe ${heading.replace(/^# S/, "s")}, is approved. ${lead}\n\nThank you for a good quarter.\n`;
  return { summary: `Drafted the note. ${lead}`, files: { "note.md": note } };
}

/** The tables to write, each with the number of rows that a reviewer limited it to. */
function outlineFor(feedback: string[]): Map<Breakdown, number | undefined> {
  const outline = new Map<Breakdown, number | undefined>([["region", undefined]]);
  for (const request of feedback) {
    const named = BREAKDOWNS.filter((breakdown) => request.toLowerCase().includes(breakdown));
    const top = Number(/\btop (\d+)/i.exec(request)?.[1]) || undefined;
    for (const breakdown of named.length > 0 ? named : BREAKDOWNS) outline.set(breakdown, top);
  }
  return outline;
}

function renderTable(totals: Totals, breakdown: Breakdown, top?: number): string {
  const ranking = totals[breakdown].slice(0, top);
  if (breakdown === "month" && !top) ranking.sort(([a], [b]) => a.localeCompare(b));
  const rows = ranking.map(([name, sum]) => [name, money(sum), percent(sum, totals.revenue)]);
  const title = breakdown.charAt(0).toUpperCase() + breakdown.slice(1);
  const heading = top ? `Top ${plural(rows.length, breakdown)}` : `By ${breakdown}`;
  return `## ${heading}\n\n${markdownTable([title, "Revenue", "Share"], rows)}`;
}
