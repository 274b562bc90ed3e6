import type { ReactNode } from "react";

export function Logo({ className }: { className: string }): ReactNode {
  return (
    <span role="img" aria-label="Muster" className={`block shrink-0 bg-[url(/icon.svg)] bg-contain ${className}`} />
  );
}
