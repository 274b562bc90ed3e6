import { FilterX } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button-class";
import { Empty, Page } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { Message } from "@/components/ui/message";

/** Stands in for the page at `path`, whose address holds a filter that cannot be used. */
export function BadFilter({ title, path, problem }: { title: string; path: string; problem: string }): ReactNode {
  const clear = (
    <Link href={path} className={buttonClass()}>
      Clear the filters
    </Link>
  );
  return (
    <Page title={title}>
      <Empty icon={FilterX} title="This filter cannot be used" actions={clear}>
        <span className="wrap-anywhere">
          <Message>{problem}</Message>
        </span>
      </Empty>
    </Page>
  );
}
