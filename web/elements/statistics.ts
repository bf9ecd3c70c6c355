import { css, html, nothing, type TemplateResult } from 'lit';
import type { StatisticsGroup } from './driver/protocol.ts';
import { formatOmittedCount, formatTime, formatValue } from './format.ts';
import { SimulationElement } from './simulation-element.ts';
import { theme } from './theme.ts';

function renderTable({ name, rows }: StatisticsGroup): TemplateResult {
  const hasTheory = rows.some(({ theory }) => theory !== undefined);
  const renderRow = ({ name, value, theory }: StatisticsGroup['rows'][number]) => html`<tr>
    <th scope="row" title=${name}>${name}</th>
    <td class="number">${formatValue(value)}</td>
    ${hasTheory ? html`<td class="number muted">${theory === undefined ? '' : formatValue(theory)}</td>` : nothing}
  </tr>`;
  return html`<table aria-label="Statistics of ${name}">
    <thead>
      <tr>
        <th class="name" scope="col" title=${name}>${name}</th>
        <th class="number" scope="col">Measured</th>
        ${hasTheory ? html`<th class="number" scope="col">Theory</th>` : nothing}
      </tr>
    </thead>
    <tbody>${rows.map(renderRow)}</tbody>
  </table>`;
}

/** `<tickless-statistics>`: the model's statistics so far, beside any theoretical values. */
export class StatisticsElement extends SimulationElement<'statistics'> {
  static override styles = [
    theme,
    css`
      .tables {
        display: grid;
        grid-template-columns: repeat(auto-fill, minmax(min(100%, 300px), 1fr));
        align-items: start;
        gap: 16px 28px;
      }
      th, td { height: 28px; padding: 0; font-size: 13px; }
      thead th { border-color: var(--_edge); }
      thead .name { color: var(--_text); font-size: 13px; font-weight: 600; }
      thead .number { width: 76px; }
    `,
  ];

  protected override readonly view = 'statistics';
  override refreshInterval = 250;

  protected override get isEmpty(): boolean {
    return !this.result?.groups.length;
  }

  protected override render(): TemplateResult {
    const { timeUnit, now = 0 } = this.status ?? {};
    const { groups = [], omittedCount, warmup } = this.result ?? {};
    const period = warmup && `${now > warmup ? 'since the warm-up ended at' : 'warm-up until'} ${formatTime(warmup)}`;
    return html`<div class="head">
        <h2 class="title">Statistics</h2>
        <span class="hint">${[period, timeUnit && `times in ${timeUnit}`].filter(Boolean).join('; ')}</span>
      </div>
      ${
        groups.length > 0
          ? html`<div class="tables">${groups.map(renderTable)}</div>`
          : html`<p class="empty">This model keeps no statistics.</p>`
      }
      ${omittedCount ? html`<p class="hint truncation">${formatOmittedCount(omittedCount)}</p>` : nothing}`;
  }
}
