import type { editor } from "monaco-editor";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import type { Spot } from "@/components/viewers/content";
import { lineChanges } from "@/components/viewers/listing";
import type { Monaco } from "@/components/viewers/monaco";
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
  /** Another file is on its way, so what is typed here would go nowhere. */
  locked: boolean;
  /** Each time that this grows, the editor takes the focus. */
  focus: number;
  onChange(text: string): void;
  onFocus(): void;
}

const DIFF_MS = 100;

/** Changes only the lines that differ, so that the cursor stays where it is and undo still works. */
function become({ Range }: Monaco, model: editor.ITextModel, text: string): void {
  const old = model.getValue();
  if (old === text) return;
  const edits: editor.IIdentifiedSingleEditOperation[] = [];
  let at = 0;
  for (const { value, added, removed } of lineChanges(old, text, DIFF_MS)) {
    const start = at;
    if (!added) at += value.length;
    if (added || removed)
      edits.push({
        range: Range.fromPositions(model.getPositionAt(start), model.getPositionAt(at)),
        text: added ? value : "",
      });
  }
  model.pushStackElement();
  model.pushEditOperations(null, edits, () => null);
  model.pushStackElement();
}

export default function Editor({ path, text, spot, tabs, locked, focus, onChange, onFocus }: EditorProps): ReactNode {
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
    become(monaco, file.model, text);
    following.current = false;

    for (const [other, { model }] of files) {
      if (other === path || tabs.includes(other)) continue;
      files.delete(other);
      model.dispose();
    }
  }, [mounted, files, path, text, tabs]);

  const loaded = text !== undefined;
  useEffect(() => void (mounted && spot && loaded && select(mounted, spot)), [mounted, spot, loaded]);
  useEffect(() => mounted?.view.updateOptions({ readOnly: locked }), [mounted, locked]);

  const honoured = useRef(0);
  useEffect(() => {
    if (!mounted || !loaded || locked || honoured.current === focus) return;
    honoured.current = focus;
    mounted.view.focus();
  }, [mounted, loaded, locked, focus]);
  return screen;
}
