import { useBoards } from "@/components/data/session";

/** For lists over all boards. With only one board, its name would say nothing. */
export function useBoardName(slug: string): string | undefined {
  const boards = useBoards();
  return boards.length > 1 ? (boards.find((board) => board.slug === slug)?.name ?? slug) : undefined;
}
