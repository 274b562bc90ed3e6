import type { Metadata } from "next";
import type { ReactNode } from "react";
import { visit } from "@/app/_server/visit";
import { Seeded } from "@/components/data/seeded";
import { LearnTabs } from "@/components/learning/doc-watch/tabs";
import { PatchHistory } from "@/components/learning/patches/history";
import { historyInput, MEMORY_PAGE } from "@/components/learning/patches/queries";
import { Memory } from "@/components/learning/skills/memory";
import { Skills } from "@/components/learning/skills/skills";
import { Page } from "@/components/ui/layout";

export const metadata: Metadata = { title: "Skills" };

export default async function SkillsPage(): Promise<ReactNode> {
  const { load, seed } = await visit();
  await load("skills.list", {});
  await load("memory.list", MEMORY_PAGE);
  await load("patches.list", historyInput());
  return (
    <Seeded seed={seed}>
      <Page title="Learn">
        <LearnTabs current="Skills" />
        <Skills />
        <Memory />
        <PatchHistory />
      </Page>
    </Seeded>
  );
}
