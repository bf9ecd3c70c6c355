// Writes the results of a run into a Markdown page, with a chart beside it.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem, type } from 'node:os';
import { basename, join } from 'node:path';
import { rootDirectory } from '../../../bindings/toolchain/entries.js';
import { renderChart } from './chart.js';
import { formatNumber, formatPeer, formatRatio, formatSubject } from './format.js';
import { getNativeVersions } from './variants.js';

const [START_MARKER, END_MARKER] = ['<!-- figures -->', '<!-- /figures -->'];

function getPackageVersion(name) {
  const manifest = readFileSync(join(rootDirectory, 'node_modules', name, 'package.json'), 'utf8');
  return `${name} ${JSON.parse(manifest).version}`;
}

function describeMachine() {
  const { compiler, itpp, ns3 } = getNativeVersions();
  const software = [
    `Node ${process.versions.node}`,
    compiler,
    ...['flatqueue', 'tinyqueue', 'simjs', 'd3-random'].map(getPackageVersion),
    itpp && `IT++ ${itpp}`,
    ns3 && `ns-3 ${ns3}`,
  ];
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  const hardware = `${cpus()[0].model}, ${availableParallelism()} cores, ${memory}, ${type()}`;
  return `Measured on ${hardware}, with ${software.filter(Boolean).join(', ')}.`;
}

function renderTable({ title, description, unit, rows }) {
  const formatRow = (cells) => `| ${cells.join(' | ')} |`;
  return [
    `### ${title}\n\n${description}\n`,
    formatRow(['Case', 'Size', 'Cost', 'Growth', 'Speed against']),
    formatRow(['---', '---:', '---:', '---:', '---']),
    ...rows.map((row) =>
      formatRow([
        `\`${row.name}\``,
        formatNumber(row.size),
        formatSubject(row, unit),
        row.growth ? formatRatio(row.growth) : '',
        row.peers.map((peer) => formatPeer(peer, unit)).join('<br>'),
      ]),
    ),
  ].join('\n');
}

/** Replaces the text between the two markers in `file`, or appends the report if there are none. */
export function writeMarkdownReport(file, groups) {
  const sections = [describeMachine()];
  const chartRows = groups.filter((group) => group.hasChart).flatMap((group) => group.rows);
  if (chartRows.length > 0) {
    const chartPath = `${file.replace(/\.md$/, '')}.svg`;
    writeFileSync(chartPath, renderChart(chartRows));
    sections.push(`![Events a second for tickless and its peers](${basename(chartPath)})`);
  }
  const report = [START_MARKER, ...sections, ...groups.map(renderTable), END_MARKER].join('\n\n');
  const page = existsSync(file) ? readFileSync(file, 'utf8') : '';
  const reportPattern = new RegExp(`${START_MARKER}.*${END_MARKER}`, 's');
  writeFileSync(file, reportPattern.test(page) ? page.replace(reportPattern, () => report) : `${page}${report}\n`);
}
