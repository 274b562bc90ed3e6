import type { Metadata, Viewport } from "next";
import { cookies } from "next/headers";
import type { ReactNode } from "react";
import { DataProvider } from "@/components/data/provider";
import type { ServerActions } from "@/components/data/writes";
import { THEME_COOKIE } from "@/components/shell/preferences";
import {
  approveCard,
  blockCard,
  claimCard,
  completeCard,
  rejectCard,
  requestChanges,
  requestReview,
  unblockCard,
} from "./actions";
import "./globals.css";

export const metadata: Metadata = {
  title: { default: "Muster", template: "%s · Muster" },
  icons: "/icon.svg",
  robots: { index: false },
};

export const viewport: Viewport = { colorScheme: "light dark" };

const ACTIONS: ServerActions = {
  "cards.claim": claimCard,
  "cards.block": blockCard,
  "cards.unblock": unblockCard,
  "cards.complete": completeCard,
  "cards.requestReview": requestReview,
  "cards.approve": approveCard,
  "cards.requestChanges": requestChanges,
  "cards.reject": rejectCard,
};

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  // The server knows the theme, so the first paint is already right.
  const theme = (await cookies()).get(THEME_COOKIE)?.value;
  return (
    <html lang="en" data-theme={theme === "light" || theme === "dark" ? theme : undefined}>
      <body>
        <DataProvider actions={ACTIONS}>{children}</DataProvider>
      </body>
    </html>
  );
}
