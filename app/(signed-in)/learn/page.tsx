import type { Metadata } from "next";
import type { ReactNode } from "react";
import { visit } from "@/app/_server/visit";
import { LearnTabs } from "@/components/learn/tabs";
import { Page } from "@/components/ui/layout";

export const metadata: Metadata = { title: "Learn" };

export default async function LearnPage(): Promise<ReactNode> {
  await visit();
  return (
    <Page title="Learn">
      <LearnTabs current="Docs" />
    </Page>
  );
}
