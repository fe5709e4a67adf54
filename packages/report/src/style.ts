/** Red and teal differ in lightness and on the blue axis, so they stay apart for colour-blind readers. */
export const STYLE = `
:root { --ink: #1b2430; --soft: #5b6675; --line: #e2e6ec; --page: #f5f6f8; --negative: #c9432b; --neutral: #cfd5dd; --positive: #17808a; --level: #3f63b8; }
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.45 system-ui, -apple-system, 'Segoe UI', Roboto, sans-serif; overflow-wrap: anywhere; }
main { max-width: 1180px; margin: 0 auto; padding: 24px 20px 40px; }
.inner:not(:target), body:has(.inner:target) .front { display: none; }
h1 { margin: 2px 0; font-size: 28px; letter-spacing: -0.02em; }
h2 { margin: 0; font-size: 16px; }
a { color: var(--level); }
button { font: inherit; color: inherit; border: 0; background: none; padding: 0; cursor: pointer; }
small { display: block; color: var(--soft); font-size: 12.5px; }
.brand { margin: 0; color: var(--soft); font-weight: 600; }
.note, footer { margin: 2px 0 14px; color: var(--soft); font-size: 13px; }
footer { margin-top: 20px; }
.figure { font-variant-numeric: tabular-nums; white-space: nowrap; text-decoration: underline dotted #98a2b0; text-underline-offset: 3px; }
.figure:hover { color: var(--level); text-decoration-style: solid; }

.cards { display: flex; flex-wrap: wrap; gap: 14px; }
.cards > * { flex: 1 1 max(40%, 350px); min-width: 0; }
.cards > .wide { flex-basis: 100%; }
.card, .tiles div { background: #fff; border: 1px solid var(--line); border-radius: 10px; padding: 16px 18px; }
.card ol, .card ul { margin: 0; padding-left: 20px; }
.card li + li { margin-top: 8px; }
q { display: block; color: var(--soft); font-size: 14px; }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(140px, 1fr)); gap: 14px; margin: 0; }
.tiles div { display: flex; flex-direction: column-reverse; justify-content: start; padding: 12px 18px; }
dt { color: var(--soft); font-size: 13px; }
dd { margin: 0; font-size: 26px; font-weight: 650; letter-spacing: -0.02em; }
dd .figure { text-decoration-thickness: 1px; text-underline-offset: 5px; }
.alert { background: #fff7f4; border-color: #f0c9bf; }
.alert h2 { color: var(--negative); margin-bottom: 6px; }
.alert ul { list-style: none; padding: 0; }
.alert .figure { font-weight: 650; }

table { width: 100%; border-collapse: collapse; }
th, td { padding: 6px 0 6px 12px; border-top: 1px solid var(--line); text-align: right; font-variant-numeric: tabular-nums; }
td { max-width: 16em; overflow-wrap: break-word; }
th:first-child { min-width: 6em; padding-left: 0; text-align: left; font-weight: 500; }
thead th, thead th:first-child { border: 0; padding-top: 0; color: var(--soft); font-size: 12.5px; font-weight: 500; overflow-wrap: normal; }
.scroll { max-height: 420px; overflow-y: auto; margin-right: -10px; padding-right: 10px; }
.scroll thead th { position: sticky; top: 0; background: #fff; }
.grade { min-width: 6.2em; text-align: center; }
.flag, .grade { display: inline-block; padding: 0 8px; border-radius: 9px; font-size: 12.5px; background: #eef0f4; }
.flag, .weak, .poor { background: #fbe4de; color: #9c2f1b; }
.excellent, .good { background: #dcf0f1; color: #0e5b62; }

.bars { display: grid; grid-template-columns: fit-content(38%) minmax(0, 1fr) max-content; gap: 8px 12px; align-items: center; font-size: 14px; }
.bars > :nth-child(3n) { text-align: right; }
.bar { display: flex; gap: 1px; height: 22px; }
.bar > * { min-width: 3px; overflow: hidden; white-space: nowrap; border-radius: 2px; color: #fff; font-size: 11.5px; }
.bar button:hover { filter: brightness(1.12); }
.track { height: 12px; background: #eef0f4; border-radius: 2px; }
.negative { background: var(--negative); }
.neutral { background: var(--neutral); color: var(--ink); }
.positive { background: var(--positive); }
.level { background: var(--level); }
.legend { display: flex; gap: 14px; margin: 12px 0 0; color: var(--soft); font-size: 12.5px; }
.legend i { display: inline-block; width: 10px; height: 10px; margin-right: 5px; border-radius: 2px; }

.plots { display: grid; grid-template-columns: repeat(auto-fit, minmax(260px, 1fr)); gap: 14px 28px; }
figure { margin: 0; }
figcaption { font-size: 14px; font-weight: 600; }
.plot { position: relative; height: 120px; margin: 16px 0 0 38px; }
.negative-line { color: var(--negative); }
.level-line { color: var(--level); }
.plot svg { position: absolute; width: 100%; height: 100%; overflow: visible; }
polyline { fill: none; stroke: currentColor; stroke-width: 2; stroke-linejoin: round; vector-effect: non-scaling-stroke; }
.grid { position: absolute; width: 100%; border-top: 1px solid var(--line); }
.grid b { position: absolute; right: calc(100% + 6px); top: -9px; color: var(--soft); font-size: 11.5px; font-weight: 400; white-space: nowrap; }
.point { position: absolute; width: 22px; height: 22px; margin: -11px; background: radial-gradient(currentColor 3.5px, transparent 4.2px); }
.dense .point { width: 8px; margin: -11px -4px; background: radial-gradient(circle, currentColor 2px, transparent 2.7px); }
.point:hover::after, .point:focus::after { content: attr(data-value); position: absolute; bottom: 100%; left: 50%; translate: -50%; padding: 0 5px; border-radius: 4px; background: var(--ink); color: #fff; font-size: 12px; white-space: nowrap; }
.axis { display: flex; justify-content: space-between; margin: 6px 0 0 38px; color: var(--soft); font-size: 11.5px; }

aside { inset: 0 0 0 auto; width: min(520px, 100%); height: 100%; padding: 0 20px 20px; border: 0; color: inherit; background: #fff; box-shadow: -8px 0 30px #1b243033; }
aside::backdrop { background: #1b243044; }
aside header { position: sticky; top: 0; display: flex; gap: 16px; justify-content: space-between; align-items: baseline; padding: 18px 0 10px; background: #fff; }
aside button { color: var(--level); white-space: nowrap; }
aside ul { margin: 0; padding: 0; list-style: none; }
aside ul:empty::before { content: 'There are none.'; color: var(--soft); }
aside li { padding: 9px 0; border-top: 1px solid var(--line); }
.more { color: var(--soft); font-size: 13px; }

@media (max-width: 760px) {
  main { padding: 16px 12px 32px; }
  .cards { gap: 10px; }
  table { font-size: 13.5px; }
  th, td { padding-left: 8px; }
  .card { padding: 14px; }
  .tiles { grid-template-columns: repeat(3, minmax(0, 1fr)); gap: 8px; }
  .tiles div { padding: 8px 10px; }
  dd { font-size: 19px; }
  dt { font-size: 12px; line-height: 1.2; margin-top: 3px; }
  .grade { min-width: 0; }
  .broad thead { display: none; }
  .broad tr { display: grid; grid-template-columns: repeat(3, 1fr); gap: 4px 8px; padding: 10px 0; border-top: 1px solid var(--line); }
  .broad th, .broad td { padding: 0; border: 0; text-align: left; }
  .broad th { grid-column: 1 / -1; }
  .broad td::before { content: attr(data-head); display: block; color: var(--soft); font-size: 12px; }
}
@media print { body { background: none; print-color-adjust: exact; } .card { break-inside: avoid; } .scroll { max-height: none; } }
`;
