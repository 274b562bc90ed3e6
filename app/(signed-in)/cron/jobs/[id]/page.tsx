import type { Metadata } from "next";
import type { ReactNode } from "react";
import { type SearchParams, single, visit } from "@/app/_server/visit";
import { recordsInput } from "@/components/cron/address";
import { JobPage } from "@/components/cron/job-page";
import { Seeded } from "@/components/data/seeded";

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
