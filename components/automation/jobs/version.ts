import { templateFacts } from "@/lib/model/job-facts";
import { jobSpec } from "@/lib/model/jobs";
import { pick, type Seen } from "@/lib/model/seen";
import type { JobView } from "@/lib/model/views/jobs";

const FIELDS = Object.keys(jobSpec.shape).filter((field) => field !== "card");

/** What a job does, field by field, so that a refusal can say which has changed. */
export function versionOf(job: JobView): Seen {
  return { ...pick(job, FIELDS), ...templateFacts(job.card) };
}
