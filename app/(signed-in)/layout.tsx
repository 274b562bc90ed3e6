import { cookies } from "next/headers";
import type { ReactNode } from "react";
import { visit } from "@/app/_server/visit";
import { ALL_BOARDS, COUNT_ONLY } from "@/components/data/queries";
import { Seeded } from "@/components/data/seeded";
import { SessionProvider } from "@/components/data/session";
import { LOOSE_PATCHES } from "@/components/learning/patches/queries";
import { BOARD_COOKIE } from "@/components/shell/preferences";
import { Shell } from "@/components/shell/shell";

// No loading.tsx below here: it would answer 200 before a page could say 404, and hide the page behind a script.
export default async function SignedInLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const { load, seed } = await visit();
  await load("me.show", {});
  await load("fleet.status", {});
  await load("boards.list", ALL_BOARDS);
  await load("review.queue", COUNT_ONLY);
  await load("patches.list", LOOSE_PATCHES);
  await load("attention.list", COUNT_ONLY);
  return (
    <Seeded seed={seed}>
      <SessionProvider>
        <Shell lastBoard={(await cookies()).get(BOARD_COOKIE)?.value}>{children}</Shell>
      </SessionProvider>
    </Seeded>
  );
}
