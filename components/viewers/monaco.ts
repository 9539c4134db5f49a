import { loader } from "@monaco-editor/react";
import type * as MonacoApi from "monaco-editor";
import { loadMonoFont } from "./mono-font";

export type Monaco = typeof MonacoApi;

const THEMES = {
  light: { base: "vs", card: "#ffffff", ink: "#1f1e1c", muted: "#6b6862", comment: "6b6862", number: "0f766e" },
  dark: { base: "vs-dark", card: "#222120", ink: "#eeece8", muted: "#a19d96", comment: "a19d96", number: "b5cea8" },
} as const;

export async function loadMonaco(): Promise<{ monaco: Monaco; fontFamily: string }> {
  loader.config({ paths: { vs: `${location.origin}/vendor/monaco/vs` } });
  const [monaco, fontFamily]: [Monaco, string] = await Promise.all([loader.init(), loadMonoFont()]);

  // Colouring is all that a reader needs. The language service is megabytes more.
  monaco.typescript.javascriptDefaults.setModeConfiguration({});
  monaco.typescript.typescriptDefaults.setModeConfiguration({});

  for (const [name, { base, card, ink, muted, comment, number }] of Object.entries(THEMES)) {
    monaco.editor.defineTheme(`handiwork-${name}`, {
      base,
      inherit: true,
      rules: [
        { token: "comment", foreground: comment },
        { token: "number", foreground: number },
      ],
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
