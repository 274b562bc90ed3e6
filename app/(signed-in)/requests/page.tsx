import type { Metadata } from "next";
import { cookies } from "next/headers";
import type { ReactNode } from "react";
import { type SearchParams, single, visit } from "@/app/_server/visit";
import { Seeded } from "@/components/data/seeded";
import { Requests } from "@/components/requests/requests";
import { BOARD_COOKIE, preferredBoard } from "@/components/shell/preferences";

export const metadata: Metadata = { title: "My requests" };

export default async function RequestsPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const { load, seed } = await visit();
  const page = { before: Number(single((await searchParams).before)) || undefined };
  await load("requests.list", page);
  const board = preferredBoard(await load("boards.list", {}), (await cookies()).get(BOARD_COOKIE)?.value);
  return (
    <Seeded seed={seed}>
      <Requests page={page} board={board?.slug} />
    </Seeded>
  );
}
