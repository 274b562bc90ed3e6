import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button-class";
import { Empty } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";

export function NotFound(): ReactNode {
  const home = (
    <Link href="/" className={buttonClass()}>
      Go to the board
    </Link>
  );
  return (
    <Empty icon={SearchX} title="There is nothing here" actions={home}>
      Check the address. If someone sent it to you, an admin may have to give you access first.
    </Empty>
  );
}
