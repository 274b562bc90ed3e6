import type { Input } from "@/lib/api/operations/types";
import { jobPath } from "@/lib/model/job-words";

export const RECORDS_PER_PAGE = 25;

/** A delivery that is retried writes no event, so only asking finds it out. */
export const WATCHED = { refetchInterval: 5000 };

export function recordsInput(job: string, before?: number): Input<"jobs.firings"> {
  return { job, before, limit: RECORDS_PER_PAGE };
}

export function editJobPath(id: string): string {
  return `${jobPath(id)}/edit`;
}

/** `preset` fills in the form: `board`, and `values.NAME` for a text slot. */
export function blueprintPath(key?: string, preset: Record<string, string> = {}): string {
  return `/cron/blueprints${key ? `?${new URLSearchParams({ use: key, ...preset })}` : ""}`;
}

export function jobIdIn(link: string | null): string | undefined {
  const start = jobPath("");
  return link?.startsWith(start) ? link.slice(start.length) : undefined;
}
