"use client";

import { CircleCheck } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { useSeeded } from "@/components/data/operations";
import { LOOSE_PATCHES } from "@/components/learning/patches/queries";
import { useKey } from "@/components/ui/keys";
import { Empty } from "@/components/ui/layout";
import { reviewPath } from "@/lib/model/paths";
import { patchReviewPath } from "@/lib/model/views/patches";
import { neighbour, successor } from "./neighbour";
import { Queue, type Subject } from "./queue";
import { ReviewItem } from "./review-item";
import { ReviewPatch } from "./review-patch";

export function Review({ first }: { first?: Subject }): ReactNode {
  const router = useRouter();
  const { items, total } = useSeeded("review.queue", {});
  const loose = useSeeded("patches.list", LOOSE_PATCHES).items;
  const patches = useMemo(() => loose.toReversed(), [loose]);
  const order = [...items, ...patches].map((item) => item.id);
  // What is open stays put as the queue changes, so that another never slides under the Approve button.
  const [id, setId] = useState(first);
  if (id === undefined && order.length > 0) setId(order[0]);
  const show = (next?: Subject): void => {
    setId(next);
    router.replace(pathOf(next));
  };
  // A decision is answered later, when its card has left the queue and another may have been opened.
  const latest = useRef({ id, order, before: order });
  useEffect(() => {
    latest.current = { id, order, before: id !== undefined && order.includes(id) ? order : latest.current.before };
  });
  const moveOnFrom = (decided: Subject[]): void => {
    const { id: open, order: now, before } = latest.current;
    const left = now.filter((other) => !decided.includes(other));
    if (open !== undefined && decided.includes(open)) show(successor(open, before, left));
  };
  const step = (by: 1 | -1): void => {
    const next = id && neighbour(id, by, latest.current.before, order);
    if (next) show(next);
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
  const moveOn = (): void => moveOnFrom([id]);
  return (
    <div className="relative flex min-h-0 flex-1 max-md:flex-col">
      <Queue items={items} patches={patches} total={total} current={id} onDecided={moveOnFrom} onStep={step} />
      {typeof id === "number" ? (
        <ReviewPatch key={id} id={id} moveOn={moveOn} />
      ) : (
        <ReviewItem key={id} id={id} moveOn={moveOn} />
      )}
    </div>
  );
}

function pathOf(subject?: Subject): string {
  if (subject === undefined) return "/review";
  return typeof subject === "number" ? patchReviewPath(subject) : reviewPath(subject);
}
