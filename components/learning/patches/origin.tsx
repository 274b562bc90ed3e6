import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { cardPath, reviewPath } from "@/lib/model/paths";
import type { PatchBrief } from "@/lib/model/views/patches";
import { isOpen } from "./state";

/** Where a patch came from. One that was proposed by hand came from nowhere. */
export function Origin({ patch }: { patch: PatchBrief }): ReactNode {
  const { task_id: id, board, conversation } = patch;
  const link = (href: string, label: string): ReactNode => (
    <Link href={href} className="link underline">
      {label}
    </Link>
  );
  if (id === null) return conversation && link(`/conversations/${conversation}`, "Open the conversation");
  return isOpen(patch) ? link(reviewPath(id), "Review its card") : link(cardPath({ board, id }), "Open the card");
}
