"use client";

import { Compass } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { t } from "@/components/text";
import { buttonClass } from "@/components/ui/button";
import { Placeholder } from "@/components/ui/notice";

export function NotFoundPage(): ReactNode {
  return (
    <main className="h-dvh">
      <title>{t.app.title(t.app.notFound)}</title>
      <Placeholder icon={Compass} title={t.app.notFound}>
        <Link href="/" className={buttonClass()}>
          {t.app.home}
        </Link>
      </Placeholder>
    </main>
  );
}
