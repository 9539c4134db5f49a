import { type ReactNode, useEffect } from "react";
import { send } from "@/components/client/api";
import { useAttempt } from "@/components/client/hooks";
import { useSession } from "@/components/client/resources";
import { t } from "@/components/text";
import { Button } from "@/components/ui/button";
import { Logo } from "@/components/ui/logo";
import { ErrorLine } from "@/components/ui/notice";

interface Props {
  /** The state of the server in which this form is the right one. */
  needsSetup: boolean;
  title: string;
  body: string;
  endpoint: string;
  submit: string;
  children: ReactNode;
}

/** Only a page of this app: a link must not send someone elsewhere once they have signed in. */
function destination(): string {
  const next = new URLSearchParams(location.search).get("next") ?? "";
  return /^(\/[\w-]+)+(\?.*)?$/.test(next) ? next : "/";
}

export function AuthForm({ needsSetup, title, body, endpoint, submit, children }: Props): ReactNode {
  const { data: session, error: sessionError } = useSession();
  const { busy, error, run } = useAttempt();

  useEffect(() => {
    if (session?.user) location.replace(destination());
    else if (session && session.needsSetup !== needsSetup) location.replace(session.needsSetup ? "/setup" : "/sign-in");
  }, [session, needsSetup]);

  return (
    <main className="mx-auto flex min-h-dvh max-w-sm flex-col justify-center px-5 pt-8 pb-24">
      <title>{t.app.title(title)}</title>
      <Logo />
      <h1 className="mt-8 font-serif text-3xl">{title}</h1>
      <p className="mt-1.5 text-muted">{body}</p>
      <ErrorLine className="mt-4">{sessionError?.message}</ErrorLine>
      {session && (
        <form
          className="mt-6 flex flex-col gap-4"
          onSubmit={(event) => {
            event.preventDefault();
            const fields = Object.fromEntries(new FormData(event.currentTarget));
            void run(() => send(endpoint, fields).then(() => location.replace(destination())));
          }}
        >
          {children}
          <ErrorLine>{error}</ErrorLine>
          <Button type="submit" look="primary" busy={busy} className="mt-1 min-h-10">
            {submit}
          </Button>
        </form>
      )}
    </main>
  );
}
