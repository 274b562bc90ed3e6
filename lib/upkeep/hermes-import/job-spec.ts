import { type NewJob, newJob } from "@/lib/model/jobs";
import { given } from "@/lib/model/json";
import { EFFORTS } from "@/lib/model/statuses";
import type { Note } from "./notes";
import { isMapping, label, type Mapping, text, whole } from "./values";

/** Hermes has written an object with a list, a bare list, and a map by id. */
export function jobsIn(json: unknown, file: string): unknown[] {
  const jobs = isMapping(json) ? json.jobs : json;
  if (Array.isArray(jobs)) return jobs;
  if (isMapping(jobs)) return Object.entries(jobs).map(([id, job]) => (isMapping(job) ? { id, ...job } : job));
  if (isMapping(json) && Object.keys(json).every((key) => key === "updated_at")) return [];
  throw new Error(`${file} has no list of jobs.`);
}

export function listOf(value: unknown): string[] {
  const items = Array.isArray(value) ? value : (text(value)?.split(",") ?? []);
  return items.flatMap((item) => label(item) ?? []);
}

/** All of a job but its script, addresses and sources. Throws why it cannot be carried. */
export function specOf(job: Mapping, lane: string, timezone: string | undefined, note: Note): NewJob {
  const repeat = isMapping(job.repeat) ? job.repeat : { times: job.repeat };
  const times = whole(repeat.times, 1);
  const left = times === null ? null : times - (whole(repeat.completed, 0) ?? 0);
  if (job.state === "completed" || (left !== null && left < 1)) throw new Error("It has run its course.");
  if (job.monitor_url) throw new Error("It watches a URL. Here a script does that, with --only-changes.");
  if (job.monitor_script && job.script) throw new Error("It has a monitor and a script, and a job here has one.");

  if (job.enabled === false || job.state === "paused") note("check", "It was paused in Hermes.");
  const model = label(job.model);
  const lost = ["base_url", "enabled_toolsets", ...(model ? [] : ["provider"])].filter(
    (key) => listOf(job[key]).length,
  );
  if (lost.length > 0) note("left_out", `Its ${lost.join(" and ")}. Here the lane decides.`);

  const asks = job.no_agent !== true;
  const skills = listOf(job.skills).length > 0 ? listOf(job.skills) : listOf(job.skill);
  const prompt = text(job.prompt);
  const result = newJob.safeParse(
    given({
      name: label(job.name) ?? undefined,
      schedule: scheduleOf(job.schedule),
      timezone,
      repeat: left,
      workdir: text(job.workdir) || null,
      only_changes: Boolean(job.monitor_script),
      ...(asks && {
        lane,
        skills,
        prompt: prompt?.trim() ? prompt : null,
        model,
        provider: model && label(job.provider),
        effort: EFFORTS.find((effort) => effort === job.reasoning_effort),
      }),
    }),
  );
  if (result.success) return result.data;
  throw new Error(result.error.issues.map(({ path, message }) => `Its ${path.join(".")} ${message}.`).join(" "));
}

/** In Hermes the second comes last, and either day field may match even if it starts with a star. */
function asHermesReads(expr: string): string {
  const fields = expr.trim().split(/\s+/);
  const [, , day = "*", , weekday = "*", second] = fields;
  if (day !== "*" && weekday !== "*") {
    fields[2] = day.replace(/^\*/, "1-31");
    fields[4] = weekday.replace(/^\*/, "0-6");
  }
  if (second?.includes("*")) throw new Error("A job can run at most once a minute.");
  if (second !== undefined) fields[5] = second.replace(/^\d$/, "0$&");
  return fields.join(" ");
}

function scheduleOf(schedule: unknown): string {
  if (typeof schedule === "string") return schedule;
  const { kind, run_at, minutes, expr } = isMapping(schedule) ? schedule : ({} as Mapping);
  if (kind === "once" && typeof run_at === "string") return run_at.replace(/\.\d+/, "");
  if (kind === "interval" && whole(minutes, 1)) return `every ${whole(minutes)}m`;
  if (kind === "cron" && typeof expr === "string") return asHermesReads(expr);
  throw new Error("Its schedule is missing or incomplete.");
}

/** Hermes' addresses, with `origin` spelled out and `local`, which only keeps the output, dropped. */
export function addressesOf(job: Mapping, key: "deliver" | "failure_deliver"): string[] {
  const origin = isMapping(job.origin) ? [job.origin.platform, job.origin.chat_id, job.origin.thread_id] : [];
  const home = origin.flatMap((part) => label(part) ?? []).join(":");
  const addresses = listOf(job[key] ?? (key === "deliver" ? "origin" : null));
  return addresses.map((to) => (to === "origin" ? home : to)).filter((to) => to !== "" && to !== "local");
}
