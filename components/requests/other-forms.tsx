import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { useSeeded } from "@/components/data/operations";
import { Rows, Section } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import type { BoardView } from "@/lib/model/views/fleet";

export function OtherForms({ board }: { board: string }): ReactNode {
  const forms = useSeeded("forms.list", { board });
  if (forms.length === 0) return null;
  return (
    <Section title="Or use a form">
      <Rows>
        {forms.map(({ name, path, title, description }) => (
          <li key={name}>
            <Link href={path} className="flex items-center gap-3 px-3.5 py-2.5 -outline-offset-2 hover:bg-sunken">
              <span className="flex min-w-0 flex-1 flex-col items-start">
                <bdi className="max-w-full truncate font-medium">{title}</bdi>
                <bdi className="max-w-full truncate text-muted text-xs">{description}</bdi>
              </span>
              <ChevronRight className="size-4 shrink-0 text-muted" />
            </Link>
          </li>
        ))}
      </Rows>
    </Section>
  );
}

export function MyRequestsLink({ board }: { board: BoardView }): ReactNode {
  return (
    <span className="flex min-w-0 gap-2 text-muted">
      <bdi className="max-w-48 truncate">{board.name}</bdi>·
      <Link href="/requests" className="text-accent hover:underline">
        My requests
      </Link>
    </span>
  );
}
