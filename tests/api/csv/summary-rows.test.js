import fc from 'fast-check';
import { readTable } from 'tickless/network';
import { resolveDurations } from './helpers.js';

const DURATIONS = Array.from({ length: 200 }, (_, index) => 1 + ((index * 37) % 11));
const TOTAL_DURATION = DURATIONS.reduce((sum, value) => sum + value);
const LONG_LOG = `name,x\n${DURATIONS.map((value, index) => `${index % 2 ? 'north' : 'south'},${value}`).join('\n')}`;

test.each([
  ['Kunde;x\nA;1\nB;2\nGesamtergebnis;3', 4],
  ['client;x\nAnne;1,5\nBenoît;2,25\nTotal général;3,75', 4],
  ['name,x\nAlice,5\nBob,7\nTotal,12', 4],
  ['name,x\n佐藤,1\n鈴木,2\n高橋,4\n合計,7', 5],
  ['id,x\n1,1\n2,2\nИтого,3', 4],
  ['id,x\n1,5\n2,7\nMittelwert,6', 4],
  ['id,x\n1,5\n2,7\n,12', 4],
  ['x,name\n5,job 1\n7,job 2\n12,Summe', 4],
  ['name,x\nAnna,5\nBen,8\nMoyenne,6.5', 4],
  ['name,x\nAnna,0:10:30\nBen,0:50:00\nTotaal,1:00:30', 4],
  ['name,x\nAnna,15\nBen,8\nCara,4\nSumma,27\nAntal,3', 5],
  ['name,x\nAnna,1\nBen,2\nTotal,3', 4],
  ['name,x\nAnna,5\nTotal,5', 3],
  ['name,x\nAnna,5\nBen,7\nAverage,6', 4],
  ['name,x\nAnna,5\nBen,7\nCara,9\n平均,7', 5],
  ['name,x\nAnna,1\nBen,2\nTotal,3\nAverage,1.5', 4],
  ['name,x\nAnna,2\nBen,6\nAverage,4\nTotal,8', 4],
  ['name,x,unit,cost\nAnna,5,min,$2\nBen,7,min,$4\nTotal,12,min,$6', 4],
  ['name,x\nAnna,1.33\nBen,2.33\nCara,4.33\nTotal,8.00', 5],
  ['name,x\nAnna,1\nBen,4\nSubtotal,5\nCara,2\nDan,6\nSubtotal,8', 7],
  ['name,x\nAnna,1\nBen,4\nSubtotal,5\nCara,2\nDan,6\nSubtotal,8\nTotal,13', 8],
  ['name,x\nNord,5\nAnna,1\nBen,4\nSüd,9\nCara,2\nDan,7', 2],
  ['id,x\n1,1\n2,4\nZwischensumme,5\n3,2\n4,9\n5,1', 4],
  [`${LONG_LOG}\nmean,${Math.round(TOTAL_DURATION / 200)}`, 202],
  ['name,x\nAnna,4\nBen,10\nGrand Total,5.333333333', 4],
  ['name,x\nAnna,4\nBen,9\nTotal 2026,13', 4],
  ['x\n12.5\n40\n7\n59.5', 5],
  [LONG_LOG.replace('\n', `\nGesamt,${TOTAL_DURATION}\n`), 2],
  [`${LONG_LOG}\nnorth,${TOTAL_DURATION + 1}`, 202],
  [`${LONG_LOG}\nsouth total,${TOTAL_DURATION}\nall,${TOTAL_DURATION}`, 202],
])('summary %# is an error that names its row', (csv, row) => {
  expect(() => readTable(csv, { columns: ['x'] })).toThrow(new RegExp(`row ${row}: .* marks a summary`));
});

test.each([
  'x\n1\n2\n3',
  'x\n1\n2\n3\n6',
  'x\n0\n10\n20\n30',
  'x\n1\n1\n1\n1\n4',
  'x,y\n1,1\n2,2\n3,3',
  'id,x\n1,10\n2,20\n3,30\n4,60',
  'id,x\na,5\nb,7\nc,12',
  'id,x\njob 1,10\njob 2,20\njob 3,30',
  'name,x,y\nAnna,10,5\nBen,20,8\nCarol,30,4',
  'x,label\n0,arrive\n10,arrive\n5,cancel',
  'name,x\nAnna,5\nBen,7\nCara,10\nDan,7',
  'name,x\nShell,4\nEsso,7\nTotal,5',
  'desk,x\nnorth,10\nsouth,20\nnorth,30',
  'time,x\n2026-03-14 08:00,10\n2026-03-14 08:05,20\n2026-03-14 08:09,30\n2026-03-14 08:10,60',
  'arrived,x,end\n0,1,1\n1,2,3\n5,3,',
  'x,note\n5,\n5,\n5,urgent',
])('the last row of %j is data', (csv) => {
  expect(readTable(csv, { columns: ['x'] })).toHaveLength(csv.split('\n').length - 1);
});

test('no log of small integers with row numbers is reported as a summary', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 0, max: 9 }), { minLength: 1, maxLength: 15 }), (values) => {
      const csv = `id,x\n${values.map((value, index) => `${index + 1},${value}`).join('\n')}`;
      expect(readTable(csv).numbers('x')).toEqual(values);
    }),
    { seed: 1, numRuns: 300, endOnFailure: true },
  );
});

test('no long log with distinct names is reported as a summary', () => {
  const createName = (index) => `N${String.fromCharCode(97 + (index % 26), 97 + Math.floor(index / 26))}`;
  for (let rowCount = 30; rowCount < 90; rowCount++) {
    const rows = DURATIONS.slice(0, rowCount).map((value, index) => `${createName(index)},${value + (index === 0)}`);
    expect(readTable(`name,x\n${rows.join('\n')}`)).toHaveLength(rowCount);
  }
});

test('allowOutliers reads a summary row as data', async () => {
  const csv = 'x\n10\n20\n40\n70';
  await expect(resolveDurations(csv)).rejects.toThrow('set "allowOutliers" to true if the row is data');
  expect(await resolveDurations(csv, { allowOutliers: true })).toEqual([10, 20, 40, 70]);
});
