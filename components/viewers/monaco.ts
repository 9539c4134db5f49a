import { loader } from "@monaco-editor/react";
import type * as MonacoApi from "monaco-editor";
import { t } from "@/components/text";
import { loadMonoFont } from "./mono-font";

export type Monaco = typeof MonacoApi;

const THEMES = {
  light: {
    base: "vs",
    card: "#ffffff",
    ink: "#1f1e1c",
    muted: "#6b6862",
    tokens: { comment: "6b6862", keyword: "b03a0a", string: "166534", number: "1d4f91" },
  },
  dark: {
    base: "vs-dark",
    card: "#222120",
    ink: "#eeece8",
    muted: "#a19d96",
    tokens: { comment: "a19d96", keyword: "fb923c", string: "9fd6a8", number: "8fbcf5" },
  },
} as const;

export async function loadMonaco(): Promise<{ monaco: Monaco; fontFamily: string }> {
  const vs = `${location.origin}/vendor/monaco/vs`;
  loader.config({ paths: { vs } });
  // The file only sets a global, so Monaco's own loader would wait for ever for it to define a module.
  if (t.locale !== "en") await import(/* turbopackIgnore: true */ `${vs}/nls/lang/${t.locale.toLowerCase()}.js`);
  const [monaco, fontFamily]: [Monaco, string] = await Promise.all([loader.init(), loadMonoFont()]);

  // The language service is megabytes more, and without the project's packages it would mark every import as wrong.
  monaco.typescript.javascriptDefaults.setModeConfiguration({});
  monaco.typescript.typescriptDefaults.setModeConfiguration({});

  for (const [name, { base, card, ink, muted, tokens }] of Object.entries(THEMES)) {
    monaco.editor.defineTheme(`handiwork-${name}`, {
      base,
      inherit: true,
      rules: Object.entries(tokens).map(([token, foreground]) => ({ token, foreground })),
      colors: {
        "editor.background": card,
        "editor.foreground": ink,
        "editorLineNumber.foreground": muted,
        "editorLineNumber.activeForeground": muted,
        "scrollbar.shadow": "#00000000",
        focusBorder: "#00000000",
      },
    });
  }
  return { monaco, fontFamily };
}
