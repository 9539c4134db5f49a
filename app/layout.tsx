import "@fontsource-variable/source-serif-4/index.css";
import "./globals.css";
import { GeistMono } from "geist/font/mono";
import { GeistSans } from "geist/font/sans";
import type { Metadata, Viewport } from "next";
import { ThemeProvider } from "next-themes";
import type { ReactNode } from "react";
import { t } from "@/components/text";
import { InLanguage } from "@/components/text/in-language";

export const metadata: Metadata = { description: t.app.description, referrer: "same-origin" };
export const viewport: Viewport = { interactiveWidget: "resizes-content" };

export default function RootLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <html lang={t.locale} className={`${GeistSans.variable} ${GeistMono.variable}`} suppressHydrationWarning>
      <body>
        <ThemeProvider attribute="class" disableTransitionOnChange>
          <InLanguage>{children}</InLanguage>
        </ThemeProvider>
      </body>
    </html>
  );
}
