import { type PlotOptions, plot } from "@observablehq/plot";
import { raw } from "hono/html";
import type { Child } from "hono/jsx";
import { parseHTML } from "linkedom";
import type { Markup } from "./document.js";

export interface Series {
  label: string;
  colour: string;
}

interface ChartProps {
  /** What the picture shows, for someone who cannot see it. */
  description: string;
  options(width: number, isNarrow: boolean): PlotOptions;
  legend?: readonly Series[];
  caption?: Child;
  /** Set this if the chart is in one of two sections that stand side by side. */
  half?: boolean;
}

const WIDTHS = { full: 1020, half: 476, phone: 336 };

/** Draws a chart twice, for a desktop and for a phone. Scaling one picture down would make its text unreadable. */
export function Chart({ description, options, legend, caption, half }: ChartProps): Markup {
  const draw = (width: number, className: "wide" | "narrow"): Markup => {
    const { document } = parseHTML("<html></html>");
    const svg = plot({ ...options(width, className === "narrow"), width, document });
    // Our stylesheet has Plot's rules already, and the content security policy would refuse Plot's own copy.
    svg.querySelector("style")?.remove();
    svg.setAttribute("class", `plot ${className}`);
    svg.setAttribute("aria-hidden", "true");
    return raw(svg.outerHTML);
  };
  return (
    <figure>
      {legend && (
        <ul class="row legend">
          {legend.map(({ label, colour }) => (
            <li>
              <svg width="10" height="10" aria-hidden="true">
                <circle cx="5" cy="5" r="5" fill={colour} />
              </svg>
              {label}
            </li>
          ))}
        </ul>
      )}
      <div role="img" aria-label={description}>
        {draw(half ? WIDTHS.half : WIDTHS.full, "wide")}
        {draw(WIDTHS.phone, "narrow")}
      </div>
      {caption && <figcaption>{caption}</figcaption>}
    </figure>
  );
}

export function colourScale(legend: readonly Series[]): PlotOptions["color"] {
  return { domain: legend.map(({ label }) => label), range: legend.map(({ colour }) => colour) };
}
