// Column names, and the time units in names such as "stay_hours", "Time (s)" or "Dauer in Minuten".

/** For each unit: the words that state it in any position, and those that state it only as a suffix or in brackets. */
const UNIT_WORDS = Object.entries({
  ns: ['nanoseconds', 'ns nanos'],
  us: ['microseconds', 'us μs usec micros'],
  ms: ['milliseconds millisekunden millisecondes millis', 'ms msec msecs millisecond'],
  s: ['seconds secs sekunden secondes segundos secondi seconden', 's sec sek seg second'],
  min: ['minutes mins minuten minutos minuti', 'min minute m'],
  h: ['hours hrs stunden heures horas uren', 'h hr hour std'],
  d: ['days tage tagen jours días dias giorni dagen', 'd day'],
  weeks: ['weeks wochen semaines semanas', 'wk'],
  months: ['months monate monaten meses', 'mo'],
  years: ['years jahre jahren années años', 'yr'],
}).map(([unit, words]) => ({ unit, names: words[0].split(' '), suffixes: words[1].split(' ') }));

/** A suffix is not a unit if another column has the same stem and its counterpart, as "wait_max" for "wait_min". */
const OPPOSITE_WORDS: Record<string, string> = { min: 'max', day: 'night', second: 'first', d: 'c', h: 'g', us: 'eu' };

const MAX_NAME_LENGTH = 200;

/** Removes differences of letter case, whitespace and word separators. */
export const normalizeName = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]+|^#/g, '');

/** Returns the unit that `name` states and its normalized text before the unit. `header` is the row that has it. */
export function parseHeaderUnit(name: string, header: readonly string[] = []) {
  const nfkcName = name.slice(0, MAX_NAME_LENGTH).normalize('NFKC');
  const text = nfkcName.replace(/([a-z]{2})([A-Z])/g, '$1 $2');
  const pluralText = text.toLowerCase().replace(/(second|minute|hour|day|week)\(s\)/, '$1s');
  const tokens = pluralText.match(/[\p{L}']+|\d+|[()[\]/:]/gu) ?? [];
  let result: { unit: string; stem: string } | undefined;
  for (const [index, token] of tokens.entries()) {
    const [previous = '', next = ''] = [tokens[index - 1], tokens[index + 1]];
    const isBracketed = /[([]/.test(previous);
    const isAmbiguous = /^(?:m|std|mo)$/.test(token) || (token.length === 1 && index === 0);
    const isSuffix = /^(?:[)\]/:]|per|since|after|)$/.test(next) && previous !== 'of' && (isBracketed || !isAmbiguous);
    const match = UNIT_WORDS.find((unit) => unit.names.includes(token) || (isSuffix && unit.suffixes.includes(token)));
    // The second unit of "min/day" or "hours per day" is a denominator.
    if (!match || previous === 'per' || (result && /[/:]/.test(previous))) continue;
    const prefix = tokens.slice(0, index).join(' ');
    const stem = normalizeName(prefix.replace(/(?: [([/:])?(?: in)?$/, ''));
    const hasCounterpart = () => header.some((cell) => normalizeName(cell) === stem + OPPOSITE_WORDS[token]);
    if (isBracketed || !hasCounterpart()) result = { unit: match.unit, stem };
  }
  return result;
}
