import type { Metadata } from "next";
import type { ReactNode } from "react";
import { visit } from "@/app/_server/visit";
import { JobEditor } from "@/components/automation/jobs/editor";
import { Seeded } from "@/components/data/seeded";

export const metadata: Metadata = { title: "Edit job" };

export default async function EditJobPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { load, seed } = await visit();
  const job = await load("jobs.show", { job: (await params).id });
  await load("jobs.list", {});
  return (
    <Seeded seed={seed}>
      <JobEditor job={job} />
    </Seeded>
  );
}
