import { Activity, Eye, Inbox, Settings, SquareKanban } from "lucide-react";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { useSeeded } from "@/components/data/operations";
import { COUNT_ONLY } from "@/components/data/queries";
import { Link } from "@/components/ui/link";
import type { BoardView } from "@/lib/model/views/fleet";
import { boardPath } from "./paths";

/** In the header on a wide screen, and under the thumb on a phone. */
export function Navigation({ board }: { board?: BoardView }): ReactNode {
  const pathname = usePathname();
  const places = [
    { label: "Board", icon: SquareKanban, href: board ? boardPath(board.slug) : "/boards" },
    { label: "Review", icon: Eye, href: "/review", count: useSeeded("review.queue", COUNT_ONLY).total },
    { label: "Inbox", icon: Inbox, href: "/inbox", count: useSeeded("attention.list", COUNT_ONLY).total },
    { label: "Runs", icon: Activity, href: "/runs" },
    { label: "Settings", icon: Settings, href: "/settings" },
  ].slice(board ? 0 : 1);
  return (
    <nav
      aria-label="Main"
      className="flex bg-surface max-md:fixed max-md:inset-x-0 max-md:bottom-0 max-md:z-20 max-md:h-13 max-md:border-t md:ms-2 md:gap-0.5"
    >
      {places.map(({ label, icon: Icon, href, count = 0 }) => (
        <Link
          key={label}
          href={href}
          aria-current={pathname.startsWith(href) ? "page" : undefined}
          className="relative flex items-center justify-center rounded-md font-medium text-muted hover:text-ink aria-[current]:text-ink max-md:flex-1 max-md:flex-col max-md:text-[11px] md:h-7 md:gap-1.5 md:px-2.5 md:aria-[current]:bg-hover"
        >
          <Icon className="size-4.5 md:size-3.5" />
          {label}
          {count > 0 && (
            <span className="min-w-4 rounded-full bg-accent/12 px-1 text-center text-[11px]/4 text-accent tabular-nums max-md:absolute max-md:start-[calc(50%+10px)] max-md:top-1">
              {count}
            </span>
          )}
        </Link>
      ))}
    </nav>
  );
}
