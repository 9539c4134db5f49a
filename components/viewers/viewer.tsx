import clsx from "clsx";
import { Download, FileX, Info } from "lucide-react";
import { type ReactNode, useState } from "react";
import { downloadUrl } from "@/components/client/api";
import { useLast } from "@/components/client/hooks";
import { t } from "@/components/text";
import { Markdown } from "@/components/thread/markdown";
import { buttonClass } from "@/components/ui/button";
import { lazy } from "@/components/ui/lazy";
import { Banner, Loading, Placeholder } from "@/components/ui/notice";
import type { Content } from "./content";

const Terminal = lazy(() => import("./terminal"), Loading);
const Code = lazy(() => import("./code"), Loading);
const Pdf = lazy(() => import("./pdf"), Loading);

/** Loading the editor holds up the page for a moment, which had better pass before there is anything to watch. */
export function preloadViewers(): void {
  void Promise.allSettled([
    Terminal.preload(),
    Code.preload(),
    import("./monaco").then(({ loadMonaco }) => loadMonaco()),
  ]);
}

function Instead({ title, body, download }: Omit<Extract<Content, { kind: "notice" }>, "kind">): ReactNode {
  return (
    <Placeholder icon={FileX} title={title} body={body}>
      {download && (
        <a href={download} download className={buttonClass()}>
          <Download />
          {t.files.download}
        </a>
      )}
    </Placeholder>
  );
}

function Other({ content }: { content: Content }): ReactNode {
  const [failure, setFailure] = useState<string>();
  if (failure !== undefined && "url" in content) {
    return <Instead title={t.files.unreadable} body={failure} download={downloadUrl(content.url)} />;
  }
  switch (content.kind) {
    case "pdf":
      return <Pdf url={content.url} label={content.path} onError={setFailure} />;
    case "image":
      return (
        <div className="flex size-full items-center justify-center bg-page p-4">
          <img
            src={content.url}
            alt={content.path}
            onError={() => setFailure("")}
            className="max-h-full rounded bg-white shadow-float"
          />
        </div>
      );
    case "markdown":
      return (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it
        <article tabIndex={0} className="size-full overflow-y-auto p-6 -outline-offset-2">
          <Markdown text={content.text} folder={content.path.replace(/[^/]*$/, "")} />
        </article>
      );
    case "notice":
      return <Instead {...content} />;
    default:
      return null;
  }
}

interface Props {
  /** Without it, `editor` is shown. */
  content?: Content;
  editor?: ReactNode;
}

/** The terminal and the editor are made when first needed and then kept, so that moving between actions is instant. */
export function Viewer({ content: wanted, editor }: Props): ReactNode {
  // While the next thing loads, the last one stays, so that nothing flashes.
  const loading = wanted?.kind === "loading";
  const { content } = useLast(loading ? undefined : { content: wanted }) ?? { content: wanted };
  const terminal = useLast(content?.kind === "terminal" ? content : undefined);
  const code = useLast(content?.kind === "code" ? content : undefined);
  const layer = (shown: boolean): string => clsx("absolute inset-0", !shown && "invisible opacity-0");
  const limited = content?.kind === "code" && content.limited;
  return (
    <>
      {limited && <Banner icon={Info} title={t.files.limited[limited]} />}
      <div className="relative isolate min-h-0 min-w-0 flex-1">
        {terminal && (
          <div className={layer(content === terminal)}>
            <Terminal text={terminal.text} />
          </div>
        )}
        {code && (
          <div className={layer(content === code)}>
            <Code {...code} />
          </div>
        )}
        {editor && <div className={layer(!content)}>{editor}</div>}
        <div className="absolute inset-0 empty:hidden">
          {content && <Other key={"url" in content ? content.url : ""} content={content} />}
        </div>
        {loading && (
          <div className="absolute inset-0 z-20 animate-appear-late bg-card">
            <Loading />
          </div>
        )}
      </div>
    </>
  );
}
