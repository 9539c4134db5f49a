import type { editor } from "monaco-editor";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import type { Spot } from "@/components/viewers/content";
import { createModel, select, showModel, useMonaco } from "@/components/viewers/use-monaco";

const OPTIONS: editor.IEditorOptions = {
  lineNumbers: "on",
  matchBrackets: "near",
  quickSuggestions: false,
};

export interface EditorProps {
  path: string;
  /** What the editor is to hold. Undefined while a newer version loads, when it keeps what it has. */
  text?: string;
  spot?: Spot;
  /** The files whose undo history and cursor are worth keeping. */
  tabs: string[];
  onChange(text: string): void;
  onFocus(): void;
}

/** As one edit of only the part that differs, so that the cursor stays where it is and undo still works. */
function become(model: editor.ITextModel, text: string): void {
  const old = model.getValue();
  if (old === text) return;
  const shorter = Math.min(old.length, text.length);
  let [start, end] = [0, 0];
  while (start < shorter && old[start] === text[start]) start++;
  while (end < shorter - start && old[old.length - 1 - end] === text[text.length - 1 - end]) end++;
  // Whole lines, so that no surrogate pair is cut in two.
  start = start === 0 ? 0 : old.lastIndexOf("\n", start - 1) + 1;
  const lineEnd = old.indexOf("\n", old.length - end);
  end = lineEnd < 0 ? 0 : old.length - lineEnd;
  const [from, to] = [model.getPositionAt(start), model.getPositionAt(old.length - end)];
  const range = {
    startLineNumber: from.lineNumber,
    startColumn: from.column,
    endLineNumber: to.lineNumber,
    endColumn: to.column,
  };
  model.pushStackElement();
  model.pushEditOperations(null, [{ range, text: text.slice(start, text.length - end) }], () => null);
  model.pushStackElement();
}

export default function Editor({ path, text, spot, tabs, onChange, onFocus }: EditorProps): ReactNode {
  const { screen, mounted } = useMonaco(OPTIONS);
  const [files] = useState(new Map<string, { model: editor.ITextModel; place?: editor.ICodeEditorViewState | null }>());
  const current = useRef<string>(undefined);
  const following = useRef(false);
  const changed = useEffectEvent((typed: string) => current.current === path && onChange(typed));
  const focused = useEffectEvent(onFocus);

  useEffect(() => {
    if (!mounted) return;
    const { view } = mounted;
    view.onDidChangeModelContent(() => following.current || changed(view.getValue()));
    view.onDidFocusEditorText(() => focused());
    return () => {
      for (const { model } of files.values()) model.dispose();
      files.clear();
    };
  }, [mounted, files]);

  useEffect(() => {
    if (!mounted || text === undefined) return;
    const { monaco, view } = mounted;
    const file = files.get(path) ?? { model: createModel(monaco, path, text) };
    if (file.model.getEOL() !== "\n") file.model.setEOL(monaco.editor.EndOfLineSequence.LF);
    files.set(path, file);
    if (view.getModel() !== file.model) {
      const left = files.get(current.current ?? "");
      if (left) left.place = view.saveViewState();
      showModel(view, path, file.model);
      view.restoreViewState(file.place ?? null);
    }
    current.current = path;
    following.current = true;
    become(file.model, text);
    following.current = false;

    for (const [other, { model }] of files) {
      if (other === path || tabs.includes(other)) continue;
      files.delete(other);
      model.dispose();
    }
  }, [mounted, files, path, text, tabs]);

  const loaded = text !== undefined;
  useEffect(() => {
    if (!mounted || !spot || !loaded) return;
    select(mounted, spot);
    if (spot.length === 0) mounted.view.focus();
  }, [mounted, spot, loaded]);
  return screen;
}
