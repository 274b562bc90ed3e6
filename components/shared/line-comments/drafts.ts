import { useMemo } from "react";
import { useDraft } from "@/components/data/drafts";

/** The work that comments are about. */
export interface CommentTarget {
  card: string;
  /** The hash of the hand-off. */
  handoff: string;
}

/** A line of one hand-off, with its text: a number alone means another line in another diff. */
export interface Place {
  handoff: string;
  path: string;
  line: number;
  side: "old" | "new";
  quote: string;
}

export interface LineComment extends Place {
  body: string;
}

export interface LineComments {
  all: LineComment[];
  /** Opens an empty box, and says whether there was none. */
  begin(place: Place): boolean;
  write(place: Place, body: string): void;
  remove(places: Place[]): void;
}

const NONE: LineComment[] = [];

/** The line comments on a card that the person who is signed in has not sent. */
export function useLineComments(card: string): LineComments {
  const [all = NONE, store] = useDraft<LineComment[]>(`line-comments:${card}`);
  const changes = useMemo<Omit<LineComments, "all">>(() => {
    const read = (): LineComment[] => store.read() ?? [];
    return {
      begin(place) {
        if (read().some((comment) => samePlace(comment, place))) return false;
        store.write([...read(), { ...place, body: "" }]);
        return true;
      },
      write: (place, body) =>
        store.write(read().map((comment) => (samePlace(comment, place) ? { ...comment, body } : comment))),
      remove(places) {
        const left = read().filter((comment) => !places.some((place) => samePlace(comment, place)));
        store.write(left.length > 0 ? left : undefined);
      },
    };
  }, [store]);
  return { all, ...changes };
}

export function isWritten(comment: LineComment): boolean {
  return comment.body.trim() !== "";
}

export function samePlace(a: Place, b: Place): boolean {
  return a.line === b.line && a.path === b.path && a.side === b.side && a.quote === b.quote && a.handoff === b.handoff;
}

export function keyOfPlace({ handoff, path, line, side, quote }: Place): string {
  return JSON.stringify([handoff, path, line, side, quote]);
}
