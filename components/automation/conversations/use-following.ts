import { type RefObject, useCallback, useLayoutEffect, useRef, useState } from "react";

const AT_END_PIXELS = 32;

interface Following {
  box: RefObject<HTMLDivElement | null>;
  following: boolean;
  follow: () => void;
}

/**
 * Keeps a box at its end as it grows, while the reader is there. When `firstId` changes, something has been put
 * above, and what is being read stays in place.
 */
export function useFollowing(firstId?: number): Following {
  const box = useRef<HTMLDivElement>(null);
  const place = useRef({ atEnd: true, top: 0, fromEnd: 0 });
  const [following, setFollowing] = useState(true);

  const follow = useCallback(() => {
    place.current.atEnd = true;
    setFollowing(true);
    box.current?.scrollTo({ top: box.current.scrollHeight });
  }, []);

  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    const measure = (): void => {
      const { scrollHeight, scrollTop, clientHeight } = element;
      const fromEnd = scrollHeight - scrollTop;
      // Only a move upward leaves the end: the box may have grown again before its own scrolling is reported.
      const atEnd = fromEnd - clientHeight < AT_END_PIXELS || (place.current.atEnd && scrollTop >= place.current.top);
      place.current = { atEnd, top: scrollTop, fromEnd };
      setFollowing(atEnd);
    };
    const observer = new ResizeObserver(() => {
      if (place.current.atEnd) element.scrollTo({ top: element.scrollHeight });
      measure();
    });
    for (const watched of [element, ...element.children]) observer.observe(watched);
    element.addEventListener("scroll", measure);
    return () => {
      observer.disconnect();
      element.removeEventListener("scroll", measure);
    };
  }, []);

  useLayoutEffect(() => {
    if (firstId !== undefined) box.current?.scrollTo({ top: box.current.scrollHeight - place.current.fromEnd });
  }, [firstId]);

  return { box, following, follow };
}
