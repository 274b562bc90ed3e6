"use client";

import { CircleCheck } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { FaceHead } from "@/components/board/face";
import { useSeeded } from "@/components/data/operations";
import { reviewPath } from "@/components/shell/paths";
import { Empty } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { ReviewItem } from "./review-item";

export function Review({ first }: { first?: string }): ReactNode {
  const router = useRouter();
  const { items, total } = useSeeded("review.queue", {});
  // The open card stays put as the queue changes, so that another never slides under the Approve button.
  const [id, setId] = useState(first);
  if (id === undefined && items[0]) setId(items[0].id);
  const next = items.find((item) => item.id !== id);
  const moveOn = (): void => {
    setId(next?.id);
    router.replace(next ? reviewPath(next.id) : "/review");
  };

  if (id === undefined) {
    return (
      <Empty icon={CircleCheck} title="Nothing waits for review">
        When a worker hands in a result that needs approval, it appears here with its evidence.
      </Empty>
    );
  }
  return (
    <div className="flex min-h-0 flex-1 max-md:flex-col">
      <nav aria-label="Review queue" className="flex shrink-0 flex-col max-md:border-b md:w-72 md:border-e">
        <h1 className="px-4 pt-3 font-semibold md:pb-1">
          Review <span className="font-normal text-muted">{total.toLocaleString("en")}</span>
        </h1>
        <ul className="relative flex gap-1 overflow-auto p-2 md:flex-col">
          {items.map((card) => (
            <li key={card.id} ref={card.id === id ? reveal : undefined} className="shrink-0 max-md:w-52">
              <Link
                href={reviewPath(card.id)}
                aria-current={card.id === id || undefined}
                className="flex flex-col gap-0.5 rounded-md border border-transparent px-2 py-1.5 hover:bg-sunken aria-[current]:border-line aria-[current]:bg-surface aria-[current]:shadow-xs"
              >
                <FaceHead card={card} />
                <span dir="auto" className="wrap-anywhere line-clamp-1 font-medium md:line-clamp-2">
                  {card.title}
                </span>
              </Link>
            </li>
          ))}
        </ul>
      </nav>
      <ReviewItem key={id} id={id} moveOn={moveOn} />
    </div>
  );
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest", inline: "nearest" });
}
