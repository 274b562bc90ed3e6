import type { FormValues } from "@/components/ui/form-values";
import type { Input } from "@/lib/api/operations/types";
import type { JobKind } from "@/lib/model/job-words";
import type { JobSpec } from "@/lib/model/jobs";
import type { JobView } from "@/lib/model/views/jobs";

export type JobFields = Omit<Input<"jobs.preview">, "board" | "job">;
type Template = NonNullable<JobSpec["card"]>;

/** A field that the chosen kind does not show is blank, and so a change of kind clears it. */
export function jobFieldsOf(values: FormValues, kind: JobKind, job?: JobView): JobFields {
  const text = (name: string): string | null => values.optional(name) ?? null;
  const schedule = values.text("schedule").trim();
  return {
    name: values.optional("name"),
    // Sending it again would start a completed job anew.
    schedule: schedule === job?.schedule ? undefined : schedule,
    timezone: values.text("timezone").trim(),
    card: kind === "card" ? templateOf(values, job?.card) : null,
    prompt: text("prompt"),
    lane: text("lane"),
    skills: values.words("skills"),
    script: text("script"),
    command: text("command"),
    only_changes: values.checked("only_changes"),
    workdir: text("workdir"),
    context_from: values.all("context_from"),
    model: text("model"),
    provider: text("provider"),
    effort: values.choice<NonNullable<JobSpec["effort"]>>("effort") ?? null,
    deliver: values.words("deliver"),
    failure_deliver: values.words("failure_deliver"),
    overlap: values.choice("overlap"),
    catch_up: values.choice("catch_up"),
    window_seconds: values.optional("window_seconds"),
    timeout_seconds: values.optional("timeout_seconds"),
    max_failures: values.number("max_failures"),
    repeat: values.number("repeat") ?? null,
  };
}

function templateOf(values: FormValues, before?: Template | null): Template {
  const review = values.choice("card.review");
  // A gate may have several lines, which the field cannot tell from several gates.
  const typed = values.text("card.gates").replaceAll("\r", "");
  const gates = typed === before?.gates?.join("\n") ? before.gates : typed.split("\n").filter((line) => line.trim());
  return {
    title: values.text("card.title"),
    body: values.optional("card.body"),
    assignee: values.optional("card.assignee"),
    tenant: values.optional("card.tenant"),
    repo: values.optional("card.repo"),
    priority: values.number("card.priority"),
    triage: values.checked("card.triage") || undefined,
    review: review === undefined ? undefined : review === "true",
    gates: gates.length > 0 ? gates : undefined,
    consequence: values.choice("card.consequence"),
    goal_mode: values.checked("card.goal_mode") || undefined,
  };
}

const UNITS = [
  ["d", 86_400],
  ["h", 3600],
  ["m", 60],
] as const;

/** In the largest unit that loses nothing. */
export function durationText(seconds: number): string {
  const [unit, size] = UNITS.find(([, size]) => seconds % size === 0) ?? ["s", 1];
  return `${seconds / size}${unit}`;
}
