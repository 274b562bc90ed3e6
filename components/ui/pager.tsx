import type { ReactNode } from "react";
import { buttonClass } from "./button-class";
import { Link } from "./link";

/** For lists that are paged by cursor: each address is absent where it would lead nowhere. */
export function Pager({ first, next }: { first?: string; next?: string }): ReactNode {
  if (!first && !next) return null;
  return (
    <nav aria-label="Pages" className="flex justify-center gap-2">
      {first && (
        <Link href={first} className={buttonClass()}>
          First page
        </Link>
      )}
      {next && (
        <Link href={next} className={buttonClass()}>
          Next page
        </Link>
      )}
    </nav>
  );
}
