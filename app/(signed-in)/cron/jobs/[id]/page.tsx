import type { Metadata } from "next";
import type { ReactNode } from "react";
import { type SearchParams, single, visit } from "@/app/_server/visit";
import { JobPage } from "@/components/automation/jobs/job-page";
import { Seeded } from "@/components/data/seeded";
import { recordsInput } from "@/components/shared/job-address";

export const metadata: Metadata = { title: "Job" };

interface Props {
  params: Promise<{ id: string }>;
  searchParams: SearchParams;
}

export default async function OneJobPage({ params, searchParams }: Props): Promise<ReactNode> {
  const { load, seed } = await visit();
  const { id } = await params;
  const before = Number(single((await searchParams).before)) || undefined;
  const job = await load("jobs.show", { job: id });
  await load("jobs.firings", recordsInput(job.id, before));
  return (
    <Seeded seed={seed}>
      <JobPage id={id} before={before} />
    </Seeded>
  );
}
