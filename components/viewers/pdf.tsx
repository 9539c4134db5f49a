import { memo, type ReactNode } from "react";
import { t } from "@/components/text";
import { Loading } from "@/components/ui/notice";
import { PdfPage, usePdf } from "./pdf-page";

interface Props {
  url: string;
  label: string;
  onError(message: string): void;
}

export default memo(function Pdf({ url, label, onError }: Props): ReactNode {
  const pdf = usePdf(url, onError);
  if (!pdf) return <Loading />;
  return (
    <section
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it
      tabIndex={0}
      className="size-full space-y-4 overflow-y-scroll bg-sidebar p-3 -outline-offset-2 sm:p-5"
    >
      {Array.from({ length: pdf.numPages }, (_, index) => index + 1).map((number) => (
        <figure key={number} aria-label={t.files.page(number)} className="mx-auto max-w-220 shadow-sm">
          <PdfPage pdf={pdf} number={number} withText onError={onError} />
        </figure>
      ))}
    </section>
  );
});
