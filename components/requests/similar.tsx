import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { read } from "@/components/data/api";
import { Badge } from "@/components/ui/notice";
import { firstLine } from "@/lib/model/format";
import { cardPath } from "@/lib/model/paths";

const TYPING_PAUSE_MS = 250;

/** Cards that may already ask for this. Only a hint, so it says nothing of its own failures. */
export function SimilarCards({ board, text }: { board: string; text: string }): ReactNode {
  const [title, setTitle] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setTitle(firstLine(text.trim())), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  const enabled = title.length >= 2;
  const { data: cards = [] } = useQuery({
    queryKey: ["requests.similar", { board, title }],
    queryFn: () => read("requests.similar", { board, title }),
    placeholderData: keepPreviousData,
    enabled,
    gcTime: 0,
    // Or sending the form would find the card that it has just made.
    staleTime: "static",
  });
  if (!enabled || cards.length === 0) return null;
  return (
    <section aria-label="Similar cards" className="flex flex-col gap-1 rounded-md bg-sunken px-3 py-2">
      <p role="status" className="text-muted text-xs">
        Has this been asked for already?
      </p>
      <ul>
        {cards.map(({ id, title, status }) => (
          <li key={id} className="flex items-center justify-between gap-2">
            <a href={cardPath({ board, id })} target="_blank" rel="noopener" className="truncate py-1 hover:underline">
              <bdi>{title}</bdi>
            </a>
            <Badge tone={status === "done" ? "ok" : "neutral"}>{status === "done" ? "Done" : "Open"}</Badge>
          </li>
        ))}
      </ul>
    </section>
  );
}
