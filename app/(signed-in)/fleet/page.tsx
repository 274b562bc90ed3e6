import type { Metadata } from "next";
import type { ReactNode } from "react";
import { visit } from "@/app/_server/visit";
import { Seeded } from "@/components/data/seeded";
import { Fleet } from "@/components/fleet/fleet";

export const metadata: Metadata = { title: "Fleet" };

export default async function FleetPage(): Promise<ReactNode> {
  const { load, seed } = await visit();
  await load("fleet.boards", {});
  await load("fleet.running", {});
  await load("fleet.diagnostics", {});
  return (
    <Seeded seed={seed}>
      <Fleet />
    </Seeded>
  );
}
