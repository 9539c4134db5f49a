import { type ReactNode, useEffect } from "react";
import { PdfPage, usePdf } from "@/components/viewers/pdf-page";

interface Props {
  url: string;
  onPages(pages: number): void;
  onError(): void;
}

export default function PdfThumbnail({ url, onPages, onError }: Props): ReactNode {
  const pdf = usePdf(url, onError);
  useEffect(() => pdf && onPages(pdf.numPages), [pdf, onPages]);
  return <div className="min-h-full bg-white">{pdf && <PdfPage pdf={pdf} number={1} onError={onError} />}</div>;
}
