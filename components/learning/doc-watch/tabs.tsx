import clsx from "clsx";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";

const TABS = { Docs: "/learn", Skills: "/learn/skills" } as const;

export function LearnTabs({ current }: { current: keyof typeof TABS }): ReactNode {
  return (
    <nav aria-label="Learn" className="flex gap-4 border-b">
      {Object.entries(TABS).map(([label, href]) => (
        <Link
          key={href}
          href={href}
          aria-current={label === current ? "page" : undefined}
          className={clsx(
            "-mb-px border-b-2 px-1 pb-2 font-medium",
            label === current ? "border-accent" : "border-transparent text-muted hover:text-ink",
          )}
        >
          {label}
        </Link>
      ))}
    </nav>
  );
}
