import type { editor } from "monaco-editor";
import { type ReactNode, useEffect, useRef } from "react";
import type { CodeContent } from "./content";
import { diffListing } from "./listing";
import { createModel, type Mounted, select, showModel, useMonaco } from "./use-monaco";

const OPTIONS: editor.IEditorOptions = { readOnly: true, domReadOnly: true };

const extensionOf = (path: string): string => path.replace(/^.*[./]/s, "");

function open({ monaco, view }: Mounted, { path, text, before, firstLine = 1 }: CodeContent): editor.ITextModel {
  const plain = { text, label: (line: number) => String(line + firstLine - 1), changes: [] };
  const listing = before === undefined ? plain : diffListing(before, text);
  // A new model makes Monaco build its whole view again, so one of the same language is used again.
  const last = view.getModel();
  const model = last && extensionOf(last.uri.path) === extensionOf(path) ? last : createModel(monaco, path, "");
  model.setValue(listing.text);
  showModel(view, path, model);
  view.setScrollPosition({ scrollTop: 0, scrollLeft: 0 });
  if (last !== model) last?.dispose();
  view.updateOptions({ lineNumbers: listing.label });
  view.createDecorationsCollection(
    listing.changes.map(({ kind, from, to }) => ({
      range: new monaco.Range(from, 1, to, 1),
      options: { isWholeLine: true, className: `diff-${kind}`, marginClassName: `diff-${kind}` },
    })),
  );
  const [first] = listing.changes;
  if (first) view.revealLineInCenter(first.from, monaco.editor.ScrollType.Immediate);
  return model;
}

const continues = (shown: CodeContent, next: CodeContent): boolean =>
  shown.path === next.path &&
  shown.firstLine === next.firstLine &&
  shown.before === undefined &&
  next.before === undefined &&
  next.text.startsWith(shown.text);

/** Read-only Monaco. */
export default function Code({ path, text, before, firstLine, follow, spot }: CodeContent): ReactNode {
  const { screen, mounted } = useMonaco(OPTIONS);
  const shown = useRef<{ content: CodeContent; model: editor.ITextModel }>(undefined);

  useEffect(() => {
    if (!mounted) return;
    const content: CodeContent = { kind: "code", path, text, before, firstLine };
    const last = shown.current;
    if (last && continues(last.content, content)) {
      const range = last.model.getFullModelRange().collapseToEnd();
      last.model.applyEdits([{ range, text: text.slice(last.content.text.length) }]);
      last.content = content;
    } else {
      shown.current = { content, model: open(mounted, content) };
    }
    if (follow) mounted.view.setScrollTop(mounted.view.getScrollHeight());
  }, [mounted, path, text, before, firstLine, follow]);

  useEffect(() => mounted && spot && select(mounted, spot), [mounted, spot]);
  useEffect(() => () => shown.current?.model.dispose(), []);
  return screen;
}
