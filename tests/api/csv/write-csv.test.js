import { toCsv } from 'tickless/network';

describe('toCsv', () => {
  test('escapes strings that start a formula, but not negative numbers', () => {
    expect(toCsv([['=1+1', '-2', ' @x', '+a\nb', -2, null]])).toBe(`"'=1+1","'-2","' @x","'+a\nb",-2,\r\n`);
  });

  test('quotes cells that contain separators or quotes', () => {
    expect(toCsv([['a,b', 'a;=b', 'a"b'], ['c']])).toBe('"a,b","a;=b","a""b"\r\nc\r\n');
    expect(toCsv([])).toBe('');
  });
});
