import type { TemplateResult } from 'lit';
import { EventTable } from './event-table.ts';
import { formatCount } from './format.ts';

/** `<tickless-history>`: the most recently dispatched events, the latest first. */
export class HistoryElement extends EventTable<'history'> {
  protected override readonly view = 'history';
  override refreshInterval = 50;

  protected override render(): TemplateResult {
    const { historySize: rowCount = 0, events = 0 } = this.status ?? {};
    const hint = rowCount < events ? `the last ${formatCount(rowCount)}` : 'latest first';
    const text = { title: 'Recent events', hint, empty: 'Events appear here once they have run.' };
    const rows = this.result ?? [];
    const renderBody = () => rows.map((event, index) => this.renderRow(event, this.scroller.offset + index));
    return this.renderTable(text, rowCount, rows, renderBody);
  }
}
