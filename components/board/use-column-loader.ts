import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { useEffect } from "react";
import { read } from "@/components/data/api";
import { useData } from "@/components/data/provider";
import { COLUMN_PAGE, replaceColumn, type Snapshot } from "@/components/live/board-cache";
import type { Status } from "@/lib/model/statuses";
import type { CardFace } from "@/lib/model/views/card";

const MAX_READ = 1000;

/** Loads the top so many cards of one column: when asked, and when those in view run low. */
export function useColumnLoader(
  board: string,
  status: Status,
  loaded: number,
  count: number,
): UseMutationResult<void, Error, number> {
  const { cache, stream } = useData();
  const loader = useMutation({
    networkMode: "always",
    async mutationFn(wanted: number) {
      const { cursor } = stream;
      // From the top, because an offset would skip cards if the column has moved meanwhile.
      const faces: CardFace[] = [];
      for (let offset = 0; offset < wanted && faces.length === offset; offset += MAX_READ) {
        faces.push(
          ...(await read("boards.column", { board, status, offset, limit: Math.min(MAX_READ, wanted - offset) })),
        );
      }
      cache.setQueryData<Snapshot>(["boards.snapshot", { board }], (old) => old && replaceColumn(old, status, faces));
      stream.owe(cursor);
      stream.catchUp();
    },
  });
  const { mutate } = loader;
  const low = loaded < Math.min(count, COLUMN_PAGE / 2);
  useEffect(() => {
    if (low) mutate(COLUMN_PAGE);
  }, [low, mutate]);
  return loader;
}
