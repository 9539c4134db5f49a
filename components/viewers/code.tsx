import type { editor } from "monaco-editor";
import { useTheme } from "next-themes";
import { type ReactNode, useEffect, useRef, useState } from "react";
import useSWRImmutable from "swr/immutable";
import { newId } from "@/components/client/api";
import { t } from "@/components/text";
import { ErrorLine, Loading } from "@/components/ui/notice";
import type { CodeContent } from "./content";
import { diffListing, type Listing } from "./listing";
import { loadMonaco, type Monaco } from "./monaco";
import { MONO_SIZE } from "./mono-font";

const OPTIONS: editor.IStandaloneEditorConstructionOptions = {
  model: null,
  readOnly: true,
  domReadOnly: true,
  automaticLayout: true,
  fontSize: MONO_SIZE,
  lineHeight: 20,
  padding: { top: 12, bottom: 12 },
  lineNumbersMinChars: 5,
  lineDecorationsWidth: 14,
  wordWrap: "on",
  folding: false,
  links: false,
  contextmenu: false,
  minimap: { enabled: false },
  stickyScroll: { enabled: false },
  guides: { indentation: false },
  unicodeHighlight: { ambiguousCharacters: false },
  unusualLineTerminators: "off",
  renderLineHighlight: "none",
  occurrencesHighlight: "off",
  matchBrackets: "never",
  overviewRulerLanes: 0,
  overviewRulerBorder: false,
  scrollBeyondLastLine: false,
  scrollbar: { verticalScrollbarSize: 8, horizontalScrollbarSize: 8 },
};

function open(monaco: Monaco, view: editor.IStandaloneCodeEditor, content: CodeContent): void {
  const { path, text, before, firstLine = 1 } = content;
  const listing: Listing =
    before === undefined
      ? { text, label: (line) => String(line + firstLine - 1), changes: [] }
      : diffListing(before, text);
  const previous = view.getModel();
  // Monaco tells the language from the path, and wants each model's address to be its own.
  const uri = monaco.Uri.from({ scheme: "workspace", authority: newId(), path: `/${path.replace(/^\/+/, "")}` });
  const model = monaco.editor.createModel(listing.text, undefined, uri);
  model.updateOptions({ bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false } });
  view.setModel(model);
  previous?.dispose();
  view.updateOptions({ lineNumbers: listing.label, ariaLabel: path, wordWrap: /\.[ct]sv$/i.test(path) ? "off" : "on" });
  view.createDecorationsCollection(
    listing.changes.map(({ kind, from, to }) => ({
      range: new monaco.Range(from, 1, to, 1),
      options: { isWholeLine: true, className: `diff-${kind}`, marginClassName: `diff-${kind}` },
    })),
  );
  const [first] = listing.changes;
  if (first) view.revealLineInCenter(first.from, monaco.editor.ScrollType.Immediate);
}

const continues = (shown: CodeContent, next: CodeContent): boolean =>
  shown.path === next.path &&
  shown.firstLine === next.firstLine &&
  shown.before === undefined &&
  next.before === undefined &&
  next.text.startsWith(shown.text);

/** Read-only Monaco. */
export default function Code({ path, text, before, firstLine, follow }: CodeContent): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const shown = useRef<CodeContent>(undefined);
  const { data: loaded, error } = useSWRImmutable("monaco", loadMonaco, { compare: Object.is });
  const [view, setView] = useState<editor.IStandaloneCodeEditor>();
  const { resolvedTheme = "light" } = useTheme();

  useEffect(() => loaded?.monaco.editor.setTheme(`handiwork-${resolvedTheme}`), [loaded, resolvedTheme]);

  useEffect(() => {
    if (!loaded || !host.current) return;
    const made = loaded.monaco.editor.create(host.current, { ...OPTIONS, fontFamily: loaded.fontFamily });
    shown.current = undefined;
    setView(made);
    return () => {
      const model = made.getModel();
      made.dispose();
      model?.dispose();
    };
  }, [loaded]);

  useEffect(() => {
    if (!loaded || !view) return;
    const content: CodeContent = { kind: "code", path, text, before, firstLine };
    const model = view.getModel();
    if (model && shown.current && continues(shown.current, content)) {
      const range = model.getFullModelRange().collapseToEnd();
      model.applyEdits([{ range, text: text.slice(shown.current.text.length) }]);
    } else open(loaded.monaco, view, content);
    shown.current = content;
    if (follow) view.setScrollTop(view.getScrollHeight());
  }, [loaded, view, path, text, before, firstLine, follow]);

  return (
    <>
      {!loaded && (error ? <ErrorLine className="p-4">{t.app.unreachable}</ErrorLine> : <Loading />)}
      <div ref={host} className="absolute inset-0" />
    </>
  );
}
