import { Clapperboard, Copy, Package, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import useSWR from "swr";
import { get, send } from "@/components/client/api";
import { useAttempt } from "@/components/client/hooks";
import { useSystem } from "@/components/client/resources";
import { useTask } from "@/components/task/context";
import { t } from "@/components/text";
import { Line } from "@/components/thread/lines";
import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { Modal } from "@/components/ui/dialog";
import { ErrorLine } from "@/components/ui/notice";
import type { ShareList, ShareScope } from "@/protocol/api";

const SCOPES = [
  ["results", Package],
  ["replay", Clapperboard],
] as const;

export default function ShareDialog({ onClose }: { onClose(): void }): ReactNode {
  const path = `${useTask().api}/shares`;
  const { data, error: loadError, mutate } = useSWR<ShareList, Error>(path, get);
  const { error, run } = useAttempt();
  const change = (scope: ShareScope, method: "PUT" | "DELETE"): Promise<void> =>
    run(async () => mutate(await send<ShareList>(`${path}/${scope}`, {}, method), { revalidate: false }));
  const origin = useSystem()?.publicUrl ?? location.origin;
  const local = /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(origin).hostname);

  return (
    <Modal title={t.share.title} body={t.share.body} onClose={onClose}>
      <div className="flex flex-col gap-2.5">
        {SCOPES.map(([scope, Icon]) => {
          const name = t.share[scope];
          const token = data?.shares.find((share) => share.scope === scope)?.token;
          const link = `${origin}/share/${token}`;
          return (
            <section key={scope} aria-label={name} className="rounded-xl border bg-card p-3.5">
              <div className="flex items-center gap-2">
                <Icon className="text-accent" />
                <h3 className="flex-1 font-semibold">{name}</h3>
                <Button aria-disabled={!data} onClick={() => data && change(scope, token ? "DELETE" : "PUT")}>
                  {token ? t.share.revoke : t.share.create}
                </Button>
              </div>
              <p className="mt-1 pl-6 text-small text-muted">{t.share[`${scope}Body`]}</p>
              {token && (
                <div className="mt-2.5 ml-6 flex items-center rounded-lg border bg-page">
                  <input
                    readOnly
                    aria-label={t.share.link(name)}
                    value={link}
                    onFocus={({ target }) => target.select()}
                    className="h-8 min-w-0 flex-1 truncate rounded-lg px-2.5 font-mono text-xs"
                  />
                  <CopyButton icon={Copy} label={t.app.copy} text={() => link} />
                </div>
              )}
            </section>
          );
        })}
        <ErrorLine>{error ?? loadError?.message}</ErrorLine>
        {local && <Line icon={<TriangleAlert />}>{t.share.local}</Line>}
      </div>
    </Modal>
  );
}
