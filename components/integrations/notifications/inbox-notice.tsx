import type { ReactNode } from "react";
import { usePerform } from "@/components/data/operations";
import { ActionButton } from "@/components/ui/button";
import { buttonClass } from "@/components/ui/button-class";
import { Link } from "@/components/ui/link";
import { ProgramOutput } from "@/components/ui/output";
import type { AttentionView } from "@/lib/model/views/people";

/** Shown as it was written, since it may be a script's output. */
export function InboxNotice({ entry: { id, detail, link } }: { entry: AttentionView }): ReactNode {
  const perform = usePerform();
  return (
    <>
      {detail && <ProgramOutput text={detail} />}
      <div className="flex justify-end gap-2">
        <ActionButton action={() => perform("attention.clear", { entry: id })}>Dismiss</ActionButton>
        {link && (
          <Link href={link} className={buttonClass("primary")}>
            Open
          </Link>
        )}
      </div>
    </>
  );
}
