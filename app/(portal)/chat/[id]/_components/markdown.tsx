import { memo, useEffect, useEffectEvent, useState } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";

const PLUGINS = [remarkGfm];
const ALIGNED: Record<string, string> = { center: "text-center", right: "text-right" };
const cell = (align?: string) => `border px-2 py-1 ${ALIGNED[align ?? ""] ?? "text-left"}`;

const COMPONENTS: Components = {
  // Fetching an image would carry text out in its address.
  img: ({ alt }) => <span className="text-muted">[image{alt && `: ${alt}`}]</span>,
  a: ({ href = "", children }) =>
    /^(https?:\/\/|mailto:)/i.test(href) ? (
      <a href={href} title={href} target="_blank" rel="noreferrer" className="link">
        {children}
      </a>
    ) : (
      children
    ),
  table: ({ children }) => (
    <div className="wrap-normal overflow-x-auto">
      <table>{children}</table>
    </div>
  ),
  // Alignment comes as an inline style, which the Content-Security-Policy forbids.
  th: ({ style, children }) => <th className={`bg-subtle ${cell(style?.textAlign)}`}>{children}</th>,
  td: ({ style, children }) => <td className={cell(style?.textAlign)}>{children}</td>,
};

const LOOK = [
  "wrap-anywhere space-y-2 text-strong leading-relaxed [&_p]:whitespace-pre-line",
  "[&_:is(h1,h2,h3,h4,h5,h6)]:font-semibold [&_:is(ol,ul)]:pl-5 [&_ol]:list-decimal [&_ul]:list-disc",
  "[&_blockquote]:border-l-2 [&_blockquote]:pl-3 [&_code]:rounded [&_code]:bg-subtle [&_code]:text-[13px]",
  "[&_pre]:overflow-x-auto [&_pre]:rounded-lg [&_pre]:bg-subtle [&_pre]:p-2.5",
].join(" ");

/** Some inputs take a parser quadratic time, or nest deeper than the stack. */
const TOO_COSTLY = /^[\s\S]{50000}|(?:[>*+-] ?){100}|\[{100}/;

/** Raw HTML is shown as the text that it is. */
export const Rendered = memo(function Rendered({ text }: { text: string }) {
  if (TOO_COSTLY.test(text)) return <p className="wrap-anywhere whitespace-pre-wrap text-strong">{text}</p>;
  return (
    <div className={LOOK}>
      <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
        {text}
      </ReactMarkdown>
    </div>
  );
});

/** The whole text is parsed each time, so a longer one is drawn less often while it grows. */
export function Markdown({ text, growing }: { text: string; growing: boolean }) {
  const [drawn, setDrawn] = useState(text);
  const catchUp = useEffectEvent(() => setDrawn(text));
  const behind = growing && drawn !== text;
  useEffect(() => {
    if (!behind) return;
    const timer = setTimeout(catchUp, Math.min(1500, 60 + drawn.length / 4));
    return () => clearTimeout(timer);
  }, [behind, drawn]);
  return <Rendered text={growing && drawn ? drawn : text} />;
}
