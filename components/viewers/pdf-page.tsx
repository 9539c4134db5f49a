import type { PDFDocumentProxy } from "pdfjs-dist";
import { GlobalWorkerOptions, getDocument, PDFWorker, TextLayer } from "pdfjs-dist/legacy/build/pdf.mjs";
import { type ReactNode, type RefCallback, useEffect, useRef, useState } from "react";
import { messageOf } from "@/protocol/format";

const ASSETS = "/vendor/pdfjs";
GlobalWorkerOptions.workerSrc = `${ASSETS}/pdf.worker.min.mjs`;
const worker = new PDFWorker();

export function usePdf(url: string, onError: (message: string) => void): PDFDocumentProxy | undefined {
  const [pdf, setPdf] = useState<PDFDocumentProxy>();
  useEffect(() => {
    const loading = getDocument({
      url,
      worker,
      // Nothing in a document may become code.
      isEvalSupported: false,
      cMapUrl: `${ASSETS}/cmaps/`,
      standardFontDataUrl: `${ASSETS}/standard_fonts/`,
      wasmUrl: `${ASSETS}/wasm/`,
    });
    loading.promise.then(setPdf, (error: unknown) => loading.destroyed || onError(messageOf(error)));
    return () => void loading.destroy();
  }, [url, onError]);
  return pdf;
}

/** The element's width while it is on or near the screen, and zero otherwise. */
function useVisibleWidth(): [RefCallback<HTMLElement>, number] {
  const [width, setWidth] = useState(0);
  const [near, setNear] = useState(false);
  const [watch] = useState(
    (): RefCallback<HTMLElement> => (element) => {
      if (!element) return;
      const sight = new IntersectionObserver((entries) => setNear(entries.at(-1)?.isIntersecting ?? false));
      const size = new ResizeObserver(() => setWidth(element.clientWidth));
      sight.observe(element.firstElementChild ?? element);
      size.observe(element);
      return () => {
        sight.disconnect();
        size.disconnect();
      };
    },
  );
  return [watch, near ? width : 0];
}

interface Props {
  pdf: PDFDocumentProxy;
  number: number;
  /** Lets the text be selected, searched and read aloud. */
  withText?: boolean;
  onError(message: string): void;
}

/** Holds a picture only while it is near the screen, so a long document takes little memory. */
export function PdfPage({ pdf, number, withText, onError }: Props): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const [watch, width] = useVisibleWidth();
  const [aspectRatio, setAspectRatio] = useState(Math.SQRT1_2);

  useEffect(() => {
    if (width === 0) return host.current?.replaceChildren();
    let current = true;
    async function draw(): Promise<void> {
      const page = await pdf.getPage(number);
      const viewport = page.getViewport({ scale: width / page.getViewport({ scale: 1 }).width });
      const sharp = viewport.clone({ scale: viewport.scale * Math.max(2, devicePixelRatio) });
      // Drawn off screen, so that the old picture stays until the new one is whole.
      const canvas = Object.assign(document.createElement("canvas"), {
        width: sharp.width,
        height: sharp.height,
        className: "size-full",
      });
      await page.render({ canvas, viewport: sharp }).promise;
      if (!current) return;
      setAspectRatio(viewport.width / viewport.height);
      const container = Object.assign(document.createElement("div"), { className: "pdf-text" });
      container.style.setProperty("--total-scale-factor", String(viewport.scale));
      host.current?.replaceChildren(canvas, container);
      if (withText) await new TextLayer({ textContentSource: page.streamTextContent(), container, viewport }).render();
    }
    // Dragging the divider changes the width at every frame.
    const delay = host.current?.hasChildNodes() ? 150 : 0;
    const timer = setTimeout(() => draw().catch((error: unknown) => current && onError(messageOf(error))), delay);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [pdf, number, width, withText, onError]);

  return (
    <div ref={watch} style={{ aspectRatio }} className="relative w-full bg-white">
      {/* What is watched reaches a page's height above the page, so the next page is drawn before it is reached. */}
      <div className="pointer-events-none absolute inset-x-0 -top-full h-[200%]" />
      <div ref={host} className="absolute inset-0" />
    </div>
  );
}
