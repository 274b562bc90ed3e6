import type { Metadata, Viewport } from "next";
import { cookies } from "next/headers";
import type { ReactNode } from "react";
import { DataProvider } from "@/components/data/provider";
import { THEME_COOKIE } from "@/components/shell/preferences";
import { perform } from "./actions";
import "./globals.css";

export const metadata: Metadata = {
  title: { default: "Muster", template: "%s · Muster" },
  icons: "/icon.svg",
  robots: { index: false },
};

export const viewport: Viewport = { colorScheme: "light dark" };

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  // The server knows the theme, so the first paint is already right.
  const theme = (await cookies()).get(THEME_COOKIE)?.value;
  return (
    <html lang="en" data-theme={theme === "light" || theme === "dark" ? theme : undefined}>
      <body>
        <DataProvider perform={perform}>{children}</DataProvider>
      </body>
    </html>
  );
}
