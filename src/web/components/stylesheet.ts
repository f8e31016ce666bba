const THEME = `
:root {
  color-scheme: light dark;
  --page: light-dark(#f6f7f9, #0f1319);
  --card: light-dark(#fff, #171c24);
  --line: light-dark(#e1e5ea, #2b333f);
  --wash: light-dark(#eff2f5, #212833);
  --text: light-dark(#1b2330, #e4e9f0);
  --muted: light-dark(#5a6576, #9aa6b6);
  --accent: light-dark(#2b59c3, #86abff);
  --good: light-dark(#14713f, #62cf94);
  --warn: light-dark(#8f5400, #efb65a);
  --bad: light-dark(#b52a35, #ff929a);
  --plain: light-dark(#8c97a7, #788597);
  --teal: light-dark(#0f8f87, #45c8be);
  --amber: light-dark(#cf7c0c, #efb65a);
  --rose: light-dark(#c2508a, #ee8fbe);
  --violet: light-dark(#8460d1, #b79cf5);
  --olive: light-dark(#7c8c1e, #b9c95a);
  --brown: light-dark(#96664a, #c99c80);
}
*, ::before { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--text); overflow-wrap: break-word;
  font: 15px/1.5 system-ui, -apple-system, "Segoe UI", Roboto, "Liberation Sans", sans-serif; }
a { color: var(--accent); text-decoration-color: color-mix(in srgb, currentColor 35%, transparent); text-underline-offset: 2px; }
a:hover { text-decoration-color: currentColor; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; border-radius: 4px; }
code, textarea { font: 0.9em/1.5 ui-monospace, SFMono-Regular, Menlo, Consolas, "Liberation Mono", monospace; }
code { overflow-wrap: anywhere; unicode-bidi: isolate; }
h1, h2, h3, p, ul, dl, dd, figure { margin: 0; }
h1 { font-size: 26px; line-height: 1.25; letter-spacing: -0.015em; }
h2 { font-size: 17px; line-height: 1.3; }
h3 { font-size: 14px; }
ul { padding: 0; list-style: none; }
.muted, figcaption { color: var(--muted); }
.small, figcaption { font-size: 13px; }
.unseen:not(:focus) { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
`;

const LAYOUT = `
.masthead { background: var(--card); border-bottom: 1px solid var(--line); }
.masthead > div, main { max-width: 1120px; margin: auto; padding: 12px 24px; }
.masthead > div, .masthead form, .brand { display: flex; align-items: center; justify-content: space-between; gap: 10px; }
.masthead form { min-width: 0; overflow-wrap: anywhere; }
.brand { font-weight: 650; color: inherit; text-decoration: none; gap: 8px; }
main, .stack, section, .pair { display: grid; grid-template-columns: minmax(0, 1fr); gap: 20px; align-content: start; }
main { padding-block: 28px 56px; }
main > header { display: grid; grid-template-columns: minmax(0, 1fr); gap: 6px; }
.stack { gap: 10px; }
section { gap: 16px; padding: 22px 24px; background: var(--card); border: 1px solid var(--line); border-radius: 10px; }
section > header p { margin-top: 4px; max-width: 100ch; font-size: 14px; color: var(--muted); }
.pair { grid-template-columns: repeat(auto-fit, minmax(min(100%, 400px), 1fr)); }
.row { display: flex; flex-wrap: wrap; align-items: center; gap: 6px 10px; }
.row > * { min-width: 0; }
.row:empty { display: none; }
.notice { max-width: 460px; width: 100%; margin: 10vh auto 0; padding: 32px; justify-items: start; }
.figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 200px), 1fr)); gap: 14px; }
.figures > div { padding: 16px 20px; background: var(--card); border: 1px solid var(--line); border-radius: 10px; }
.figures dt { font-size: 14px; font-weight: 600; }
.figures b { display: block; font-size: 32px; line-height: 1.3; letter-spacing: -0.02em; color: var(--accent); }
.list > li { padding-block: 10px; border-top: 1px solid var(--line); }
.list > li:first-child { padding-top: 0; border: 0; }
.list > li:last-child { padding-bottom: 0; }
.story { display: grid; gap: 8px; margin: 0; padding: 0; list-style: none; }
.story > li { display: grid; grid-template-columns: 170px minmax(0, 1fr); gap: 0 12px; align-items: baseline; }
.empty { padding: 18px; border: 1px dashed var(--line); border-radius: 8px; color: var(--muted); text-align: center; }
.alert { padding: 10px 14px; border-left: 3px solid var(--amber); border-radius: 4px;
  background: color-mix(in srgb, var(--amber) 10%, var(--card)); }
.badge { --tone: var(--muted); display: inline-block; padding: 1px 8px; border-radius: 10px; font-size: 12px; font-weight: 600;
  color: var(--tone); background: color-mix(in srgb, var(--tone) 11%, var(--card)); }
.badge.accent { --tone: var(--accent); } .badge.good { --tone: var(--good); }
.badge.warn { --tone: var(--warn); } .badge.bad { --tone: var(--bad); }
`;

const FORMS = `
button, .button { padding: 8px 16px; border: 1px solid var(--accent); border-radius: 7px; background: var(--accent);
  color: var(--card); font: inherit; font-weight: 600; text-decoration: none; cursor: pointer; white-space: nowrap; }
button.quiet { padding: 4px 10px; border-color: var(--line); background: none; color: inherit; font-size: 13px; font-weight: 400; }
label { display: grid; align-content: start; gap: 4px; font-size: 13px; font-weight: 600; }
input, textarea { width: 100%; padding: 8px 10px; border: 1px solid var(--plain); border-radius: 7px; background: var(--card);
  color: inherit; font-size: 15px; resize: vertical; }
.question { display: grid; grid-template-columns: minmax(0, 1fr) 220px; gap: 10px 14px; }
.question > :first-child { grid-row: span 2; }
.question > details { grid-column: 1 / -1; }
.lookup { display: flex; flex-wrap: wrap; align-items: end; gap: 10px; }
.lookup label { flex: 0 1 300px; }
summary { width: fit-content; font-size: 13px; color: var(--muted); cursor: pointer; }
details[open] > summary { margin-bottom: 10px; }
`;

const TABLES = `
.scroll { position: relative; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
th, td { padding: 9px 16px 9px 0; text-align: left; vertical-align: baseline; }
th:last-child, td:last-child { padding-right: 0; }
thead th { padding-top: 0; font-size: 12px; font-weight: 600; color: var(--muted); vertical-align: bottom; }
tbody th { font-weight: 600; }
tbody tr { border-top: 1px solid var(--line); }
.records td, .records tbody th { min-width: 90px; overflow-wrap: anywhere; }
.records .prose { width: 55%; }
.regular { font-weight: 400; }
.login { display: inline-block; }
.tight { white-space: nowrap; }
.aside { font-size: 12px; font-weight: 400; color: var(--muted); }
.person { display: flex; flex-wrap: wrap; align-items: baseline; gap: 3px 6px; min-width: 120px; }
.copyable { margin: 0; padding: 12px 16px; border-radius: 8px; background: var(--wash); user-select: all; }
.reasons { padding-left: 16px; list-style: disc; font-size: 13.5px; }
.reasons a { font-size: 12px; }
.reasons li::marker { color: var(--plain); }
.explanation { font-size: 13.5px; }
.explanation .next { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 6px; margin-top: 2px; color: var(--muted); }
.records td:has(.explanation) { width: 46%; }
.meter { width: 72px; height: 8px; margin-right: 8px; border-radius: 4px; background: var(--wash); fill: var(--accent); }
.meter.plain { fill: var(--plain); }
.loads .meter { width: 100%; } .loads td:nth-child(2) { width: 45%; } .loads td:last-child, .loads th:last-child { text-align: right; }
.loads td a { margin: -8px; padding: 8px; }
.loads th, .loads td { padding-block: 6px; overflow-wrap: anywhere; }
.map { border-collapse: separate; border-spacing: 2px; font-size: 12px; }
.map td, .map th { padding: 4px 3px; text-align: center; vertical-align: middle; }
.map thead th { min-width: 44px; vertical-align: bottom; }
.map thead bdi { display: inline-block; max-height: 150px; overflow-wrap: anywhere; line-height: 1.15; text-align: left;
  writing-mode: vertical-rl; rotate: 180deg; color: var(--text); }
.map th:first-child { position: sticky; left: 0; z-index: 1; min-width: 130px; background: var(--card); text-align: left; font-weight: 400; font-size: 13px; }
.map td[class^="heat"] { border-radius: 4px; background: color-mix(in srgb, var(--accent) var(--heat), var(--card)); }
.heat0 { --heat: 4%; } .heat1 { --heat: 13%; } .heat2 { --heat: 27%; } .heat3 { --heat: 44%; }
.heat4 { --heat: 88%; } .heat5 { --heat: 100%; } .heat4, .heat5 { color: var(--card); font-weight: 600; }
`;

const CHARTS = `
figure { display: grid; grid-template-columns: minmax(0, 1fr); gap: 10px; }
.plot { display: block; width: 100%; height: auto; overflow: visible; font-family: inherit; font-size: 12px; color: var(--muted); }
.plot text { white-space: pre; }
.narrow { display: none; }
.legend { gap: 4px 16px; font-size: 13px; }
.legend svg { margin-right: 6px; }
`;

// On a phone each row of a table becomes a small card, with its column's heading before each value.
const PHONE = `
@media (max-width: 720px) {
  h1 { font-size: 22px; }
  .masthead > div, main { padding-inline: 12px; }
  section { padding: 16px 14px; }
  .wide { display: none; } .narrow { display: block; max-width: 440px; }
  .question, .story > li { grid-template-columns: minmax(0, 1fr); }
  input, textarea { font-size: 16px; }
  .records, .records tbody, .records tr, .records th, .records td { display: block; }
  .records thead, .map :nth-child(2):is(td, th), .records tr td:has(> :empty) { display: none; }
  .records tr { padding-block: 10px; }
  .records .prose, .records td:has(.explanation) { width: auto; }
  .records th, .records td { padding: 2px 0; white-space: normal; }
  .records td:where([data-label]) { display: grid; grid-template-columns: 45% minmax(0, 1fr); gap: 6px; align-items: baseline; }
  .records td[data-label]::before { content: attr(data-label); color: var(--muted); font-size: 13px; }
  .meter { width: 48px; }
}
@media print { :root { color-scheme: light; print-color-adjust: exact; } section { break-inside: avoid; } }
`;

export const STYLESHEET: string = [THEME, LAYOUT, FORMS, TABLES, CHARTS, PHONE].join("");

/** The colours of a chart's series, in order. */
export const SERIES_COLOURS: readonly string[] = ["accent", "teal", "amber", "rose", "violet", "olive", "brown"].map(
  (name) => `var(--${name})`,
);

/** The colour of the series that the others are compared with, such as the year before installing. */
export const REFERENCE_COLOUR: string = "var(--plain)";
