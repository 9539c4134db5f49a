import { type ComponentProps, createContext, memo, type ReactNode, use, useId } from "react";
import ReactMarkdown, { type Components, defaultUrlTransform } from "react-markdown";
import remarkGfm from "remark-gfm";
import { blobUrl } from "@/components/client/api";
import { fileType } from "@/components/files/file-label";
import { useTask } from "@/components/task/context";
import { t } from "@/components/text";
import { workspacePath } from "@/protocol/action";
import type { WorkspaceFile } from "@/protocol/thread";
import { needsWholeText, passagesOf } from "./passages";

const LINK = "text-accent underline decoration-accent/40 underline-offset-2 hover:decoration-accent";

/** The folder that relative links start from, with its closing slash. */
const Folder = createContext("");

function decode(url: string): string {
  try {
    return decodeURIComponent(url);
  } catch {
    return url;
  }
}

function useLinkedFile(url: string): WorkspaceFile | undefined {
  const { find } = useTask();
  const written = workspacePath(decode(url));
  const beside = decode(new URL(`file:///${use(Folder)}${written}`).pathname.slice(1));
  for (const path of [beside, written]) {
    const entry = find(path);
    if (entry && entry.kind !== "folder") return { path, entry };
  }
  return undefined;
}

function Anchor({ href = "", id, children }: ComponentProps<"a">): ReactNode {
  const { showFile } = useTask();
  const file = useLinkedFile(href);
  if (/^(https?:|mailto:|#)/i.test(href)) {
    return (
      <a id={id} href={href} target={href.startsWith("#") ? undefined : "_blank"} rel="noreferrer" className={LINK}>
        {children}
      </a>
    );
  }
  if (!file) return children;
  return (
    <button type="button" onClick={() => showFile(file)} className={`text-left ${LINK}`}>
      {children}
    </button>
  );
}

/** Only the workspace's own images load. Fetching any other would tell its host whatever the address spells out. */
function Picture({ src, alt = "" }: ComponentProps<"img">): ReactNode {
  const { api } = useTask();
  const url = typeof src === "string" ? src : "";
  const file = useLinkedFile(url);
  if (file?.entry.kind !== "file" || fileType(file.path).kind !== "image") {
    return <Anchor href={url}>{t.thread.image(alt)}</Anchor>;
  }
  return (
    <img src={blobUrl(api, file.entry.blob, file.path)} alt={alt} className="max-h-96 rounded-lg border bg-white" />
  );
}

function Table({ children }: ComponentProps<"table">): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it
    <div tabIndex={0} className="table-frame overflow-x-auto rounded-lg border bg-card">
      <table>{children}</table>
    </div>
  );
}

const COMPONENTS: Components = {
  a: Anchor,
  img: Picture,
  table: Table,
  input: ({ checked }) => (checked ? "☑" : "☐"),
};

// Some models put "sandbox:" or "file://" before a path in the workspace.
const cleanUrl = (url: string): string => defaultUrlTransform(url.replace(/^(sandbox:|file:\/\/)/, ""));

const PARSED_PASSAGES = 500;
/** Lets a reply that has just been stored reuse what was parsed while it streamed. */
const parsed = new Map<string, ReactNode>();

const parse = (text: string, clobberPrefix?: string): ReactNode =>
  ReactMarkdown({
    children: text,
    remarkPlugins: [[remarkGfm, { singleTilde: false }]],
    remarkRehypeOptions: { clobberPrefix },
    urlTransform: cleanUrl,
    components: COMPONENTS,
  });

const Passage = memo(function Passage({ text, growing }: { text: string; growing: boolean }): ReactNode {
  const elements = parsed.get(text) ?? parse(text);
  if (parsed.size >= PARSED_PASSAGES) parsed.delete(parsed.keys().next().value ?? "");
  if (!growing) parsed.set(text, elements);
  return elements;
});

interface Props {
  text: string;
  folder?: string;
  /** The text is still being written. */
  streaming?: boolean;
}

/** In passages, so that a long reply that streams has only its end parsed again. */
export const Markdown = memo(function Markdown({ text, folder = "", streaming = false }: Props): ReactNode {
  // Every reply numbers its footnotes from 1.
  const clobberPrefix = useId();
  return (
    <div className="prose">
      <Folder value={folder}>
        {!streaming && needsWholeText(text)
          ? parse(text, clobberPrefix)
          : passagesOf(text).map((passage, index, all) => (
              <Passage key={index} text={passage} growing={streaming && index === all.length - 1} />
            ))}
      </Folder>
    </div>
  );
});
