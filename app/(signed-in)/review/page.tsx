import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { type SearchParams, single, visit } from "@/app/_server/visit";
import { Seeded } from "@/components/data/seeded";
import { LOOSE_PATCHES, patchIdOf } from "@/components/learning/patches/queries";
import { Review } from "@/components/review/review";

export const metadata: Metadata = { title: "Review" };

export default async function ReviewPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const { load, seed } = await visit();
  const { card, patch } = await searchParams;
  const asked = single(patch) ? (patchIdOf(single(patch)) ?? notFound()) : single(card);
  const { items } = await load("review.queue", {});
  const patches = await load("patches.list", LOOSE_PATCHES);
  const id = asked ?? items[0]?.id ?? patches.items.at(-1)?.id;
  if (typeof id === "number") await load("patches.show", { patch: id });
  else if (id) await load("cards.show", { id });
  return (
    <Seeded seed={seed}>
      <Review key={id} first={id} />
    </Seeded>
  );
}
