import * as docs from "@/lib/learning/doc-watch";

export const DOC_WATCH_OPERATIONS = {
  "docs.scan": docs.scanDocs,
  "docs.progress": docs.showScan,
  "docs.work": docs.workScan,
  "docs.stop": docs.stopScan,
  "docs.sites": docs.listSites,
  "docs.forget": docs.forgetSite,
  "docs.held": docs.listHeld,
  "docs.diff": docs.showDiff,
  "docs.decide": docs.decideHeld,
} as const;
