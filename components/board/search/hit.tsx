import type { ReactNode } from "react";
import { STATUS_LOOKS, StatusIcon } from "@/components/ui/status";
import { SEARCH_SOURCES } from "@/lib/model/search-sources";
import type { MarkedText, SearchHit } from "@/lib/model/views/search";

/** `board` names the card's board, where more than one is in play. */
export function Hit({ hit, board }: { hit: SearchHit; board?: string }): ReactNode {
  return (
    <span className="grid min-w-0 flex-1 grid-cols-[auto_1fr_auto] items-center gap-x-2">
      <StatusIcon status={hit.status} />
      <bdi className="max-w-full justify-self-start truncate font-medium">
        <Marked parts={hit.title_parts} />
      </bdi>
      <span className="max-w-56 truncate text-muted text-xs">
        <span className="sr-only">{STATUS_LOOKS[hit.status].label}, </span>
        {board && <bdi className="me-2 max-md:hidden">{board}</bdi>}
        {hit.id}
      </span>
      {hit.snippet && (
        <span className="wrap-anywhere col-span-2 col-start-2 line-clamp-2 text-muted text-xs">
          {SEARCH_SOURCES[hit.snippet.source]}:{" "}
          <bdi>
            <Marked parts={hit.snippet.parts} />
          </bdi>
        </span>
      )}
    </span>
  );
}

function Marked({ parts }: { parts: MarkedText }): ReactNode {
  return parts.map(({ text, match }, index) =>
    match ? (
      // biome-ignore lint/suspicious/noArrayIndexKey: pieces of text have no identity but their place.
      <mark key={index} className="rounded-xs bg-accent/18 text-ink">
        {text}
      </mark>
    ) : (
      text
    ),
  );
}
