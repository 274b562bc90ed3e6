import type { Metadata } from "next";
import type { ReactNode } from "react";
import { type SearchParams, single, visit } from "@/app/_server/visit";
import { Seeded } from "@/components/data/seeded";
import { Review } from "@/components/review/review";

export const metadata: Metadata = { title: "Review" };

export default async function ReviewPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const { load, seed } = await visit();
  const asked = single((await searchParams).card);
  const { items } = await load("review.queue", {});
  const id = asked ?? items[0]?.id;
  if (id) await load("cards.show", { id });
  return (
    <Seeded seed={seed}>
      <Review key={id} first={id} />
    </Seeded>
  );
}
