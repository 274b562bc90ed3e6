import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { read } from "@/components/data/api";
import type { Input } from "@/lib/api/operations/types";
import type { SearchHit } from "@/lib/model/views/search";

const PAUSE_MS = 120;

export interface TypedSearch {
  hits: SearchHit[];
  /** The hits are still those of earlier text. */
  behind: boolean;
  error: Error | null;
}

/** Searches whenever the typing pauses. */
export function useTypedSearch(text: string, options: Omit<Input<"cards.search">, "query">): TypedSearch {
  const wanted = text.trim();
  const [query, setQuery] = useState(wanted);
  useEffect(() => {
    const timer = setTimeout(() => setQuery(wanted), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [wanted]);
  const input = { ...options, query };
  const { data, error, isPlaceholderData, isLoading } = useQuery({
    queryKey: ["cards.search", input],
    queryFn: () => read("cards.search", input),
    enabled: query !== "",
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  if (!wanted) return { hits: [], behind: false, error: null };
  return { hits: (query && data?.hits) || [], behind: query !== wanted || isPlaceholderData || isLoading, error };
}
