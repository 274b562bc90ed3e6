import type { ReactNode } from "react";

interface RowProps {
  name: ReactNode;
  badges?: ReactNode;
  detail?: ReactNode;
  /** What can be done to it. */
  children?: ReactNode;
}

export function Row({ name, badges, detail, children }: RowProps): ReactNode {
  return (
    <li className="flex flex-wrap items-center gap-x-4 gap-y-1 px-3.5 py-2.5">
      <div className="wrap-anywhere min-w-52 flex-1">
        <div className="flex flex-wrap items-center gap-x-2">
          <bdi className="font-medium">{name}</bdi>
          {badges}
        </div>
        <div className="text-muted text-xs/5">{detail}</div>
      </div>
      <div className="flex flex-wrap items-center gap-1">{children}</div>
    </li>
  );
}
