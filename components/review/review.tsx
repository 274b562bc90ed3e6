"use client";

import { CircleCheck } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { useSeeded } from "@/components/data/operations";
import { reviewPath } from "@/components/shell/paths";
import { Empty } from "@/components/ui/layout";
import { useKey } from "./keys";
import { Queue } from "./queue";
import { ReviewItem } from "./review-item";

export function Review({ first }: { first?: string }): ReactNode {
  const router = useRouter();
  const { items, total } = useSeeded("review.queue", {});
  // The open card stays put as the queue changes, so that another never slides under the Approve button.
  const [id, setId] = useState(first);
  if (id === undefined && items[0]) setId(items[0].id);
  const show = (next?: string): void => {
    setId(next);
    router.replace(next ? reviewPath(next) : "/review");
  };
  const moveOnFrom = (decided: string[]): void => {
    if (id && decided.includes(id)) show(items.find((item) => !decided.includes(item.id))?.id);
  };
  const step = (by: number): void => {
    const next = items[items.findIndex((item) => item.id === id) + by];
    if (next) show(next.id);
  };
  useKey("j", () => step(1));
  useKey("k", () => step(-1));

  if (id === undefined) {
    return (
      <Empty icon={CircleCheck} title="Nothing waits for review">
        When a worker hands in a result that needs approval, it appears here with its evidence.
      </Empty>
    );
  }
  return (
    <div className="relative flex min-h-0 flex-1 max-md:flex-col">
      <Queue items={items} total={total} current={id} onDecided={moveOnFrom} onStep={step} />
      <ReviewItem key={id} id={id} moveOn={() => moveOnFrom([id])} />
    </div>
  );
}
