import type { Metadata } from "next";
import type { ReactNode } from "react";
import { visit } from "@/app/_server/visit";
import { JobEditor } from "@/components/automation/jobs/editor";
import { Seeded } from "@/components/data/seeded";

export const metadata: Metadata = { title: "New job" };

export default async function NewJobPage(): Promise<ReactNode> {
  const { load, seed } = await visit();
  await load("jobs.list", {});
  return (
    <Seeded seed={seed}>
      <JobEditor />
    </Seeded>
  );
}
