// Finds the columns of an event log by their headers.
import { checkOptions, createArgumentError } from '../core/validation.ts';
import { LogError } from '../csv/column.ts';
import { normalizeName, parseHeaderUnit } from '../csv/header-names.ts';
import type { ColumnName } from '../csv/options.ts';
import { formatList } from '../messages/message-format.ts';
import type { EventLogColumns } from './types.ts';

/** The usual headers of each column, most specific first: those of the visit log and of process-mining exports. */
const USUAL_HEADERS = {
  case: 'case:concept:name,case id,case,customer,customer id,call id,patient id,patient,job id,job,order id,ticket id',
  activity: 'activity,activity name,concept:name,station,task,step,event',
  arrival:
    'arrival,arrived,arrival time,arrival timestamp,arrived at,enabled time,enable time,enabled timestamp,queued,queued at',
  start: 'start,started,start time,start timestamp,time:start,started at,service start,start date,begin,began',
  end: 'end,left,ended,end time,end timestamp,complete timestamp,time:complete,ended at,service end,end date,complete,completed,completed at,finish,finished,finish time,departure,departure time,time:timestamp',
  resource: 'resource,org:resource,resource id,worker,worker id,agent,agent id,server,operator',
  outcome: 'outcome,disposition',
  class: 'class,source,customer class,call type',
} satisfies Record<keyof EventLogColumns, string>;

export const COLUMN_ROLES = Object.keys(USUAL_HEADERS) as (keyof EventLogColumns)[];

/** The columns of a log by role. An absent one is undefined. */
export type ColumnMapping = { [Role in keyof EventLogColumns]?: ColumnName } & Record<'start' | 'end', ColumnName>;

export function checkColumns(columns: EventLogColumns): void {
  checkOptions(columns, COLUMN_ROLES, 'columns');
  for (const [role, name] of Object.entries(columns)) {
    const isRequired = role === 'start' || role === 'end';
    if (name === undefined || (name === null && !isRequired) || typeof name === 'string' || Number.isInteger(name))
      continue;
    throw createArgumentError(`columns.${role} must be a header or a column number`, name);
  }
}

/** Returns the column number for a `name` of digits that is not in `header`, and otherwise `name`. */
export const resolveColumnName = (name: ColumnName, header: readonly string[]): ColumnName =>
  typeof name === 'string' && /^\d+$/.test(name) && !header.includes(name) ? Number(name) : name;

/** Completes `columns` from `header`. Throws a `LogError` that lists the headers if the start or the end is missing. */
export function mapColumns(header: readonly string[], columns: EventLogColumns, file: string): ColumnMapping {
  const mappedNames = Object.values(columns).map((name) => normalizeName(String(header[Number(name) - 1] ?? name)));
  const freeHeaders = header.filter((cell) => !mappedNames.includes(normalizeName(cell)));
  const findHeader = (key: string) =>
    freeHeaders.find((cell) => normalizeName(cell) === key || parseHeaderUnit(cell, header)?.stem === key);
  const mapping: Partial<ColumnMapping> = {};
  for (const role of COLUMN_ROLES) {
    const findUsualHeader = () => USUAL_HEADERS[role].split(',').map(normalizeName).map(findHeader).find(Boolean);
    const name = columns[role] === undefined ? findUsualHeader() : columns[role];
    if (name !== undefined && name !== null) mapping[role] = resolveColumnName(name, header);
  }
  const missingRoles = (['start', 'end'] as const).filter((role) => mapping[role] === undefined);
  if (missingRoles.length === 0) return mapping as ColumnMapping;
  const headers = header.length > 0 ? `the headers are ${formatList(header, 'and')}` : 'the file has no header';
  const optionFix = `set ${formatList(
    missingRoles.map((role) => `columns.${role}`),
    'and',
  )} to a header or a column number`;
  throw new LogError(`no column was recognized as the ${missingRoles.join(' or the ')} of service; ${headers}`, {
    file,
    optionFix,
  });
}
