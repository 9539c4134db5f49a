"use client";

import { LogOut, Monitor, Moon, Sun } from "lucide-react";
import { useTheme } from "next-themes";
import { type ReactNode, useState } from "react";
import { send } from "@/components/client/api";
import { useAttempt } from "@/components/client/hooks";
import { forgetAll } from "@/components/client/kept";
import { useConnections, useSession, useSystem } from "@/components/client/resources";
import { notifies, setNotifying, Title } from "@/components/shell/attention";
import { MenuButton } from "@/components/shell/shell";
import { chooseLanguage, LANGUAGES, language, t } from "@/components/text";
import { Button } from "@/components/ui/button";
import { Checkbox, Choices } from "@/components/ui/field";
import { ErrorLine } from "@/components/ui/notice";
import { ConnectButton } from "./connect-button";
import { ConnectionRow } from "./connection-row";

const THEMES = [
  ["system", Monitor],
  ["light", Sun],
  ["dark", Moon],
] as const;

function Notifications(): ReactNode {
  const [on, setOn] = useState(notifies);
  const [refused, setRefused] = useState(false);
  async function change(wanted: boolean): Promise<void> {
    setOn(wanted);
    setRefused(!(await setNotifying(wanted)));
    setOn(notifies());
  }
  return (
    <div className="flex flex-col gap-1">
      <Checkbox label={t.settings.notify} checked={on} onChange={({ target }) => change(target.checked)} />
      <p className="pl-6 text-small text-muted">{t.settings.notifyBody}</p>
      <ErrorLine>{refused ? t.settings.notifyBlocked : undefined}</ErrorLine>
    </div>
  );
}

async function signOut(): Promise<void> {
  await send("/api/auth/sign-out", {});
  forgetAll();
  location.assign("/sign-in");
}

export function SettingsPage(): ReactNode {
  const connections = useConnections();
  const user = useSession().data?.user;
  const system = useSystem();
  const { theme, setTheme } = useTheme();
  const { busy, error, run } = useAttempt();
  const themes = THEMES.map(([value, Icon]) => ({
    value,
    label: (
      <>
        <Icon className="size-3.5" />
        {t.settings.themes[value]}
      </>
    ),
  }));
  const languages = Object.entries(LANGUAGES).map(([value, name]) => ({
    value,
    label: <span lang={value}>{name}</span>,
  }));

  return (
    <div className="h-full overflow-y-auto">
      <Title page={t.settings.title} />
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
          <Choices label={t.settings.appearance} options={themes} value={theme} onChange={setTheme} />
        </section>
        <section className="flex flex-col gap-3">
          <h2 className="font-semibold">{t.settings.language}</h2>
          <Choices label={t.settings.language} options={languages} value={language()} onChange={chooseLanguage} />
        </section>
        <section className="flex flex-col gap-3">
          <h2 className="font-semibold">{t.settings.notifications}</h2>
          <Notifications />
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
