import type { Metadata } from "next";
import type { ReactNode } from "react";
import { visit } from "@/app/_server/visit";
import { JobList } from "@/components/automation/jobs/job-list";
import { Seeded } from "@/components/data/seeded";

export const metadata: Metadata = { title: "Jobs" };

export default async function JobsPage(): Promise<ReactNode> {
  const { load, seed } = await visit();
  await load("jobs.list", {});
  await load("jobs.defaults", {});
  return (
    <Seeded seed={seed}>
      <JobList />
    </Seeded>
  );
}
