export { addJob, confirmJob, createJob, previewJob, previewNewJob, updateJob } from "./author";
export { pauseJob, removeJob, resumeJob, runJobNow, stopJob } from "./control";
export { setJobDefaults, showJobDefaults } from "./defaults";
export { jobErrands } from "./errands";
export { fireJob } from "./fire";
export { listFirings, listJobs, showFiring, showJob } from "./read";
export { tickJobs } from "./scheduler";
export { kindOf, loadJob, loadLiveJob, noteOnJob, specOf } from "./store";
