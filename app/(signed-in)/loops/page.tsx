import type { Metadata } from "next";
import type { ReactNode } from "react";
import { visit } from "@/app/_server/visit";
import { Seeded } from "@/components/data/seeded";
import { Loops } from "@/components/manifest/loops";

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
