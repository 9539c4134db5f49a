import { Unplug } from "lucide-react";
import type { editor } from "monaco-editor";
import { useTheme } from "next-themes";
import { type ReactNode, useEffect, useRef, useState } from "react";
import useSWRImmutable from "swr/immutable";
import { newId } from "@/components/client/api";
import { t } from "@/components/text";
import { Button } from "@/components/ui/button";
import { Loading, Placeholder } from "@/components/ui/notice";
import type { Spot } from "./content";
import { loadMonaco, type Monaco } from "./monaco";
import { MONO_SIZE } from "./mono-font";

const OPTIONS: editor.IStandaloneEditorConstructionOptions = {
  model: null,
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

export interface Mounted {
  monaco: Monaco;
  view: editor.IStandaloneCodeEditor;
}

export function createModel(monaco: Monaco, path: string, text: string): editor.ITextModel {
  // Monaco tells the language from the path, and wants each model's address to be its own.
  const uri = monaco.Uri.from({ scheme: "workspace", authority: newId(), path: `/${path.replace(/^\/+/, "")}` });
  const model = monaco.editor.createModel(text, undefined, uri);
  model.updateOptions({
    trimAutoWhitespace: false,
    bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
  });
  return model;
}

export function showModel(view: Mounted["view"], path: string, model: editor.ITextModel): void {
  view.setModel(model);
  view.updateOptions({ ariaLabel: path, wordWrap: /\.[ct]sv$/i.test(path) ? "off" : "on" });
}

export function select({ monaco, view }: Mounted, { line, column, length }: Spot): void {
  const range = new monaco.Range(line, column, line, column + length);
  view.setSelection(range);
  view.revealRangeInCenter(range, monaco.editor.ScrollType.Immediate);
}

/** An editor that fills its room. `options` must stay the same object, and its models are the caller's to dispose of. */
export function useMonaco(options: editor.IEditorOptions): { screen: ReactNode; mounted?: Mounted } {
  const host = useRef<HTMLDivElement>(null);
  const { data: loaded, error } = useSWRImmutable("monaco", loadMonaco, { compare: Object.is });
  const [mounted, setMounted] = useState<Mounted>();
  const { resolvedTheme = "light" } = useTheme();

  useEffect(() => loaded?.monaco.editor.setTheme(`handiwork-${resolvedTheme}`), [loaded, resolvedTheme]);

  useEffect(() => {
    if (!loaded || !host.current) return;
    const { monaco, fontFamily } = loaded;
    const view = monaco.editor.create(host.current, { ...OPTIONS, ...options, fontFamily });
    setMounted({ monaco, view });
    return () => view.dispose();
  }, [loaded, options]);

  // Monaco's loader remembers a file that it could not fetch, so only a new page can try again.
  const failed = (
    <Placeholder icon={Unplug} title={t.editor.notLoaded}>
      <Button onClick={() => location.reload()}>{t.app.reload}</Button>
    </Placeholder>
  );
  const screen = (
    <>
      {!loaded && (error ? failed : <Loading />)}
      <div ref={host} hidden={Boolean(error)} className="absolute inset-0" />
    </>
  );
  return { screen, mounted };
}
