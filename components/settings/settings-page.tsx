"use client";

import { LogOut, Monitor, Moon, Sun } from "lucide-react";
import { useTheme } from "next-themes";
import type { ReactNode } from "react";
import { send } from "@/components/client/api";
import { useAttempt } from "@/components/client/hooks";
import { useConnections, useSession, useSystem } from "@/components/client/resources";
import { forgetDrafts } from "@/components/composer/use-draft";
import { MenuButton } from "@/components/shell/shell";
import { t } from "@/components/text";
import { Button } from "@/components/ui/button";
import { Choices } from "@/components/ui/field";
import { ErrorLine } from "@/components/ui/notice";
import { ConnectButton } from "./connect-button";
import { ConnectionRow } from "./connection-row";

const THEMES = (
  [
    ["system", Monitor],
    ["light", Sun],
    ["dark", Moon],
  ] as const
).map(([value, Icon]) => ({
  value,
  label: (
    <>
      <Icon className="size-3.5" />
      {t.settings.themes[value]}
    </>
  ),
}));

async function signOut(): Promise<void> {
  await send("/api/auth/sign-out", {});
  forgetDrafts();
  location.assign("/sign-in");
}

export function SettingsPage(): ReactNode {
  const connections = useConnections();
  const user = useSession().data?.user;
  const system = useSystem();
  const { theme, setTheme } = useTheme();
  const { busy, error, run } = useAttempt();

  return (
    <div className="h-full overflow-y-auto">
      <title>{t.app.title(t.settings.title)}</title>
      <MenuButton className="m-2.5" />
      <div className="mx-auto flex max-w-195 flex-col gap-9 px-5 pb-12 md:pt-20">
        <h1 className="font-serif text-3xl">{t.settings.title}</h1>
        <section className="flex flex-col gap-3">
          <div className="flex flex-wrap items-end justify-between gap-3">
            <div>
              <h2 className="font-semibold">{t.settings.models}</h2>
              <p className="text-small text-muted">{t.settings.modelsBody}</p>
            </div>
            <ConnectButton />
          </div>
          <ul className="divide-y rounded-xl border bg-card empty:hidden">
            {connections?.length === 0 && <li className="p-6 text-center text-muted">{t.home.noModel}</li>}
            {connections?.map((connection) => (
              <ConnectionRow key={connection.id} connection={connection} />
            ))}
          </ul>
        </section>
        <section className="flex flex-col gap-3">
          <h2 className="font-semibold">{t.settings.appearance}</h2>
          <Choices label={t.settings.appearance} options={THEMES} value={theme} onChange={setTheme} />
        </section>
        <section className="flex flex-col gap-3">
          <h2 className="font-semibold">{t.settings.account}</h2>
          <div className="flex items-center gap-3 rounded-xl border bg-card p-3.5">
            <div className="min-w-0 flex-1">
              <p className="truncate font-semibold">{user?.name}</p>
              <p className="truncate text-small text-muted">{user?.email}</p>
            </div>
            <Button icon={LogOut} busy={busy} onClick={() => run(signOut)}>
              {t.settings.signOut}
            </Button>
          </div>
          <ErrorLine>{error}</ErrorLine>
        </section>
        {system && <p className="text-small text-muted">{t.settings.version(system.version, system.sandbox.driver)}</p>}
      </div>
    </div>
  );
}
