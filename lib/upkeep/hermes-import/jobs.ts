import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { addJob, previewJob } from "@/lib/automation/jobs";
import { isRefusal, messageOf } from "@/lib/model/errors";
import { DEFAULT_BOARD } from "@/lib/model/statuses";
import type { ImportReport } from "@/lib/model/views/import";
import { type Context, inReadTransaction, inWriteTransaction } from "@/lib/platform/context";
import { requireAddress } from "@/lib/platform/outbox";
import { createOnce } from "@/lib/platform/system/files";
import { addressesOf, jobsIn, listOf, specOf } from "./job-spec";
import { fileWithin, readJson } from "./layout";
import type { Note } from "./notes";
import type { Profile } from "./profiles";
import { type Import, prefixed } from "./session";
import { digestOf, HERMES, isMapping, label, type Mapping, text } from "./values";

type JobReport = ImportReport["jobs"][number];

interface Store extends Import {
  profile: Profile;
  board: string;
  timezone: string | undefined;
}

/** Each profile has its own jobs.json. Null if it cannot be read. */
export async function carryJobs(store: Store): Promise<JobReport[] | null> {
  const file = join(store.profile.folder, "cron", "jobs.json");
  let entries: unknown[];
  try {
    const json = readJson(store.layout.root, file);
    entries = json === undefined ? [] : jobsIn(json, file);
  } catch (error) {
    store.notes.about()("left_out", `The jobs of the profile ${store.profile.name}. ${messageOf(error)}`);
    return null;
  }
  const reports: JobReport[] = [];
  for (const job of sourcesFirst(entries.map((entry) => (isMapping(entry) ? entry : {})))) {
    const name = label(job.name) ?? label(job.id) ?? label(job.prompt, 60) ?? "unnamed";
    const notes: Parameters<Note>[] = [];
    try {
      reports.push({ name, ...(await carryJob(store, job, (...note) => notes.push(note))) });
    } catch (error) {
      notes.splice(0, notes.length, ["left_out", messageOf(error)]);
      reports.push({ name, id: null, state: "left_out" });
    }
    for (const [kind, message] of notes) store.notes.about()(kind, `Job "${name}": ${message}`);
  }
  if (!store.timezone && reports.some(({ state }) => state === "added")) {
    const advice = "so they are read in Muster's. Check the next runs of each before you confirm it.";
    store.notes.about()("check", `Hermes names no time zone for the jobs in ${file}, ${advice}`);
  }
  return reports;
}

function sourcesFirst(jobs: Mapping[]): Mapping[] {
  const seen = new Set<Mapping>();
  const visit = (job: Mapping): Mapping[] => {
    if (seen.has(job)) return [];
    seen.add(job);
    const ids = listOf(job.context_from);
    return [...jobs.filter(({ id }) => ids.includes(label(id) ?? "")).flatMap(visit), job];
  };
  return jobs.flatMap(visit);
}

async function carryJob(store: Store, job: Mapping, note: Note): Promise<Omit<JobReport, "name">> {
  const keyOf = (id: string): string => `${store.prefix ?? ""}/${store.profile.name}/${id}`;
  const idOf = async ({ db }: Context, id: string): Promise<string | undefined> =>
    (await db.importedItem.findUnique({ where: { kind_key: { kind: "job", key: keyOf(id) } } }))?.value;
  const sourceId = label(job.id) ?? digestOf(job.name, job.prompt, job.schedule);
  const earlier = await inReadTransaction(store, (ctx) => idOf(ctx, sourceId));
  if (earlier) return { id: earlier, state: "already" };

  const spec = specOf(job, store.profile.name, store.timezone, note);
  const script = findScript(store, text(job.script || job.monitor_script));
  spec.script = script?.name ?? null;
  await inReadTransaction(store, async (ctx) => {
    for (const key of ["deliver", "failure_deliver"] as const) {
      spec[key] = [];
      for (const to of addressesOf(job, key)) spec[key].push(await reachable(ctx, to, note));
    }
    spec.context_from = [];
    for (const ref of listOf(job.context_from)) {
      const id = ref === "self" || ref === sourceId ? "self" : await idOf(ctx, ref);
      if (id) spec.context_from.push(id);
      else if (!store.dryRun) note("left_out", `Its context from the job ${ref}, which was not carried.`);
    }
    const board = (await ctx.db.board.findUnique({ where: { slug: store.board } }))?.slug ?? DEFAULT_BOARD;
    await previewJob(ctx, board, spec, {});
  });
  if (store.dryRun) return { id: null, state: "added" };

  if (script) {
    const target = store.app.home.path("scripts", script.name);
    mkdirSync(dirname(target), { recursive: true });
    createOnce(target, (draft) => writeFileSync(draft, script.content, { mode: 0o600 }));
    if (!readFileSync(target).equals(script.content)) throw new Error(`Another script is at ${target} already.`);
    note("check", `Its script is copied to ${target}. Other files that it needs are not.`);
  }
  return inWriteTransaction(store, async (ctx) => {
    const { id } = await addJob(ctx, store.board, spec, { confirm: false });
    await ctx.db.importedItem.create({ data: { kind: "job", key: keyOf(sourceId), value: id } });
    return { id, state: "added" };
  });
}

function findScript(store: Store, stored: string | null): { name: string; content: Buffer } | null {
  if (!stored) return null;
  const folder = join(store.profile.folder, "scripts");
  const file = fileWithin(folder, join(folder, stored.replace(/^[/~].*?\/scripts\//, "")));
  if (!file) throw new Error(`Its script ${stored} is not in ${folder}.`);
  return {
    name: join(prefixed(store, HERMES), store.profile.name, relative(folder, file)),
    content: readFileSync(file),
  };
}

async function reachable(ctx: Context, to: string, note: Note): Promise<string> {
  try {
    return await requireAddress(ctx, to, "deliver");
  } catch (error) {
    if (!isRefusal(error)) throw error;
    note("changed", `It reports to the inbox, and not to ${to}. ${error.message}`);
    return "inbox";
  }
}
