import * as jobs from "@/lib/automation/jobs";
import { setJobWebhook } from "@/lib/automation/jobs/webhooks";
import * as asks from "@/lib/runs/permissions";

export const JOB_OPERATIONS = {
  "jobs.list": jobs.listJobs,
  "jobs.show": jobs.showJob,
  "jobs.preview": jobs.previewNewJob,
  "jobs.create": jobs.createJob,
  "jobs.update": jobs.updateJob,
  "jobs.confirm": jobs.confirmJob,
  "jobs.pause": jobs.pauseJob,
  "jobs.resume": jobs.resumeJob,
  "jobs.run": jobs.runJobNow,
  "jobs.stop": jobs.stopJob,
  "jobs.remove": jobs.removeJob,
  "jobs.setWebhook": setJobWebhook,
  "jobs.firings": jobs.listFirings,
  "jobs.output": jobs.showFiring,
  "jobs.defaults": jobs.showJobDefaults,
  "jobs.setDefaults": jobs.setJobDefaults,
  "runs.asks": asks.listRunAsks,
  "runs.answer": asks.answerRunAsk,
} as const;
