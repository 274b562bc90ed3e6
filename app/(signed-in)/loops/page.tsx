import type { Metadata } from "next";
import type { ReactNode } from "react";
import { visit } from "@/app/_server/visit";
import { Loops } from "@/components/automation/loops/loops";
import { Seeded } from "@/components/data/seeded";

export const metadata: Metadata = { title: "Loops" };

export default async function LoopsPage(): Promise<ReactNode> {
  const { load, seed } = await visit();
  await load("manifest.list", {});
  return (
    <Seeded seed={seed}>
      <Loops />
    </Seeded>
  );
}
